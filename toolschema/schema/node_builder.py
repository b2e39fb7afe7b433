"""Building well-formed 2020-12 nodes from a schema as it is written, in one walk."""

from functools import lru_cache

from toolschema.diagnostics import Diagnostic
from toolschema.rule_names import RuleName
from toolschema.schema.keywords import (
    CONSTRAINTS,
    CORE_KEYWORDS,
    DEFINITIONS,
    HOLDS_SCHEMAS,
    IN_PLACE,
    REFERENCES,
    SCHEMA_LIST,
    SCHEMA_MAP,
    SHAPES,
    TYPES,
)
from toolschema.schema.malformed import invalid, malformed_keyword, not_a_schema
from toolschema.schema.node import Keywords, Node, new_node, types_of
from toolschema.schema.patterns import why_invalid
from toolschema.schema.references import Located, Reference, Resolver
from toolschema.schema.upgrade import OLD_KEYWORDS, upgrade_keywords
from toolschema.values import Json, KeyPath

_KEEPS_BOOLEAN = ("additionalProperties", "unevaluatedProperties", "unevaluatedItems")
_SINCE_2019 = frozenset({
    "prefixItems", "dependentRequired", "dependentSchemas", "unevaluatedItems",
    "unevaluatedProperties", "minContains", "maxContains",
})  # fmt: skip
_UPGRADED_IN_OLD_DRAFTS = OLD_KEYWORDS | _SINCE_2019 | {"$ref", "id"}
_NEEDS_CLEANING = frozenset({"title", "pattern", "patternProperties", "nullable"})
_NEEDS_WORK = HOLDS_SCHEMAS | CORE_KEYWORDS | _NEEDS_CLEANING
# The commonest keywords are well-formed if their value has this type, which is quick to test.
_USUAL_TYPE = {
    **dict.fromkeys(("description", "title", "$schema"), str),
    **dict.fromkeys(("properties", "items"), dict),
    **dict.fromkeys(("minimum", "maximum"), int),
    "enum": list,
    "additionalProperties": bool,
}


class NodeBuilder:
    """Builds the nodes of one schema.

    Leaves out what is malformed, with a diagnostic. The caller links the `references`.
    """

    def __init__(self, resolver: Resolver, dialect: str = "", is_yaml: bool = False) -> None:
        self.nodes: list[Node] = []
        self.diagnostics: list[Diagnostic] = []
        self.declared: list[KeyPath] = []  # the entries of `$defs`
        self.references: list[Reference] = []
        self.is_old_draft = "/draft-0" in dialect
        self._needs_upgrade = _UPGRADED_IN_OLD_DRAFTS if self.is_old_draft else OLD_KEYWORDS
        self._is_draft_4 = "/draft-04" in dialect
        self._is_yaml = is_yaml
        self._resolver = resolver

    def build(self, written: Json, path: KeyPath, base: str, name: str = "") -> Node:
        """Build the node of a schema and those below it. A title that repeats `name` is dropped."""
        if not isinstance(written, dict):
            return self._build_boolean(new_node(path, written))
        node = Node(written)
        node.path, node.source, node.origins = path, written, None
        self.nodes.append(node)
        keywords = written if self._is_plain(written) else self._upgrade_and_check(node)
        if _NEEDS_WORK.isdisjoint(keywords):
            return node
        references = []
        if not CORE_KEYWORDS.isdisjoint(keywords):
            base = self._register_definitions(node, keywords, base)
            references = [keyword for keyword in REFERENCES if keyword in keywords]
        for keyword, value in keywords.items():
            if keyword in HOLDS_SCHEMAS:
                below = node.path_of(keyword) if node.origins else (*path, keyword)
                node[keyword] = self._build_subschemas(keyword, value, below, base)
            elif keyword in CORE_KEYWORDS:
                del node[keyword]
        holder = node
        if not _NEEDS_CLEANING.isdisjoint(keywords):
            holder = self._clean(node, name, bool(references))
        for keyword in references:
            self.references.append(Reference(holder, keyword, keywords[keyword], base))
        return node

    def _clean(self, node: Node, name: str, has_reference: bool) -> Node:
        """Drop a generated title and invalid patterns, and rewrite `nullable`.

        Return the node that then holds the constraints.
        """
        if "title" in node and _repeats_name(node["title"], name):
            del node["title"]
        if "pattern" in node or "patternProperties" in node:
            self._check_patterns(node)
        is_nullable = node.pop("nullable", None) is True
        return _allow_null(node, has_reference) if is_nullable else node

    def _build_boolean(self, node: Node) -> Node:
        self.nodes.append(node)
        if node.source is False:
            node["not"] = new_node(node.path)
        elif node.source is not True:
            self.diagnostics.append(not_a_schema(node.source, node.path))
        return node

    def _is_plain(self, written: Keywords) -> bool:
        """Whether the keywords are well-formed 2020-12 already, as most are."""
        for keyword, value in written.items():
            if type(value) is _USUAL_TYPE.get(keyword) or (keyword == "type" and value in TYPES):
                continue
            shape = SHAPES.get(keyword)
            if (
                not (shape.fits(value) if shape else value is not None)
                or keyword in self._needs_upgrade
                or (keyword == "format" and value == "enum")
            ):
                return False
        return True

    def _upgrade_and_check(self, node: Node) -> Keywords:
        written = node.source
        if self._is_yaml and isinstance(types := written.get("type"), list) and None in types:
            # YAML reads the bare word in `type: [string, null]` as the null value.
            names_of_types = ["null" if name is None else name for name in types]
            written = node.source = {**written, "type": names_of_types}
        if self.is_old_draft:
            ignored = CONSTRAINTS - {"$ref"} if "$ref" in written else _SINCE_2019
            for keyword in written:
                if keyword in ignored and keyword != "type":
                    self.diagnostics.append(_ignored_by_draft(node, keyword))
            written = {key: value for key, value in written.items() if key not in ignored}
        keywords, names = upgrade_keywords(written)
        if self._is_draft_4 and isinstance(keywords.get("id"), str):
            keywords["$id"], names["$id"] = keywords.pop("id"), "id"
        # A null keyword usually counts as absent. But a branch `- type: null` in YAML means the
        # type, so it is kept, to be reported below.
        if written == {"type": None} and node.path and isinstance(node.path[-1], int):
            keywords = dict(written)
        node.origins = {keyword: (*node.path, name) for keyword, name in names.items()}
        for keyword, value in list(keywords.items()):
            if keyword in SHAPES and not SHAPES[keyword].fits(value):
                self.diagnostics.append(malformed_keyword(keyword, value, node.path_of(keyword)))
                del keywords[keyword]
        node.clear()
        node.update(keywords)
        return keywords

    def _register_definitions(self, node: Node, keywords: Keywords, base: str) -> str:
        base = self._resolver.enter(Located(node.source, node.path), base, keywords.get("$id"))
        for keyword in DEFINITIONS:
            for name, definition in keywords.get(keyword, {}).items():
                path = (*node.path_of(keyword), name)
                self.declared.append(path)
                self.build(definition, path, base, name)
        return base

    def _build_subschemas(self, keyword: str, value: Json, path: KeyPath, base: str) -> Json:
        if keyword in SCHEMA_MAP:
            return {name: self.build(v, (*path, name), base, name) for name, v in value.items()}
        if keyword in SCHEMA_LIST:
            return [self.build(v, (*path, index), base) for index, v in enumerate(value)]
        if (keyword in _KEEPS_BOOLEAN and isinstance(value, bool)) or (
            keyword == "items" and value is False
        ):
            return value
        return self.build(value, path, base)

    def _check_patterns(self, node: Node) -> None:
        for keyword in ("pattern", "patternProperties"):
            value = node.get(keyword, ())
            patterns = [value] if isinstance(value, str) else value
            for pattern in patterns:
                if cause := why_invalid(pattern):
                    message = f"`{pattern}` is not a regular expression: {cause}"
                    self.diagnostics.append(invalid(node.path_of(keyword), message))
                    node.pop(keyword, None)


def _allow_null(node: Node, has_reference: bool) -> Node:
    """Rewrite OpenAPI's `nullable: true`, and return the node that now holds the constraints."""
    if has_reference or "const" in node or not node.keys().isdisjoint(IN_PLACE):
        inner = node.derive({key: node.pop(key) for key in list(node) if key in CONSTRAINTS})
        node["anyOf"] = [inner, new_node(node.path).derive({"type": "null"})]
        return inner
    if "type" in node and "null" not in types_of(node):
        node["type"] = [*types_of(node), "null"]
    if None not in node.get("enum", [None]):
        node["enum"] = [*node["enum"], None]
    return node


@lru_cache(maxsize=1 << 12)
def _repeats_name(title: str, name: str) -> bool:
    """Whether a title is only generated from the name, as `User Id` is from `user_id`."""
    title, name = ["".join(filter(str.isalnum, text)).lower() for text in (title, name)]
    return title in (name, f"{name}arguments", f"{name}input", f"{name}output")


def _ignored_by_draft(node: Node, keyword: str) -> Diagnostic:
    where = " beside `$ref`" if "$ref" in node.source else ""
    return Diagnostic(
        (*node.path, keyword),
        f"`{keyword}` has no effect{where} in the draft that `$schema` names",
        "remove `$schema`, so that the schema is read as 2020-12",
        rule=RuleName.UNKNOWN_KEYWORD,
    )
