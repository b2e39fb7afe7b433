"""From a schema as it is written to well-formed 2020-12 nodes, in one walk."""

import re
from collections import Counter

from toolschema.diagnostics import Diagnostic
from toolschema.rule_names import RuleName
from toolschema.schema.keywords import (
    BOOKKEEPING,
    CONSTRAINTS,
    DEFINITIONS,
    HOLDS_SCHEMAS,
    IN_PLACE,
    REFERENCES,
    SCHEMA_LIST,
    SCHEMA_MAP,
    SHAPES,
)
from toolschema.schema.malformed import invalid, misshapen, not_a_schema
from toolschema.schema.model import Schema
from toolschema.schema.node import REF_PREFIX, ROOT_REF, Keywords, Node, new_node, types_of
from toolschema.schema.patterns import why_invalid
from toolschema.schema.references import Located, Resolver, cut_endless_chains
from toolschema.schema.upgrade import OLD_KEYWORDS, upgrade_keywords
from toolschema.values import Json, KeyPath
from toolschema.wording import unused_name

_KEEPS_BOOLEAN = ("additionalProperties", "unevaluatedProperties", "unevaluatedItems")
_SINCE_2019 = frozenset({
    "prefixItems", "dependentRequired", "dependentSchemas", "unevaluatedItems",
    "unevaluatedProperties", "minContains", "maxContains",
})  # fmt: skip
_READ_BY_DRAFT = _SINCE_2019 | {"$ref", "id"}


def normalise(
    written: Json, path: KeyPath = (), shared: Located | None = None, name: str = ""
) -> Schema:
    """What is malformed is left out and listed in `faults`, so the rest can still be judged.

    `shared` is the file's `$defs`. `name` is what a title on the root would only repeat.
    """
    return _Normaliser(Located(written, path), shared).run(name)


class _Normaliser:
    def __init__(self, root: Located, shared: Located | None) -> None:
        self._root = root
        self._schema = Schema(new_node(root.path))
        self._references: list[tuple[Node, str, str, str]] = []
        dialect = root.value.get("$schema") if isinstance(root.value, dict) else None
        self._schema.is_old_draft = "/draft-0" in str(dialect)
        self._is_draft_4 = "/draft-04" in str(dialect)
        self._resolver = Resolver(root, shared)

    def run(self, name: str) -> Schema:
        self._schema.root = self._node(*self._root, "", name)
        if self._references:
            self._link()
        return self._schema

    def _node(self, written: Json, path: KeyPath, base: str, name: str = "") -> Node:
        node = new_node(path, written)
        self._schema.nodes.append(node)
        if not isinstance(written, dict):
            return self._scalar(node)
        keywords = written if self._is_plain(written) else self._upgrade_and_check(node)
        references = []
        if not BOOKKEEPING.isdisjoint(keywords):
            base = self._register_definitions(node, keywords, base)
            references = [keyword for keyword in REFERENCES if keyword in keywords]
        for keyword, value in keywords.items():
            if keyword in HOLDS_SCHEMAS:
                node[keyword] = self._below(keyword, value, node.path_of(keyword), base)
            elif keyword not in BOOKKEEPING:
                node[keyword] = value
        if "title" in node and _only_repeats(node["title"], name):
            del node["title"]
        if "pattern" in node or "patternProperties" in node:
            self._check_patterns(node)
        is_nullable = node.pop("nullable", None) is True
        holder = _allow_null(node, bool(references)) if is_nullable else node
        for keyword in references:
            self._references.append((holder, keyword, keywords[keyword], base))
        return node

    def _scalar(self, node: Node) -> Node:
        if node.source is False:
            node["not"] = new_node(node.path)
        elif node.source is not True:
            self._schema.diagnostics.append(not_a_schema(node.source, node.path))
        return node

    def _is_plain(self, written: Keywords) -> bool:
        for keyword, value in written.items():
            shape = SHAPES.get(keyword)
            if not (shape.fits(value) if shape else value is not None):
                return False
        if self._schema.is_old_draft and not _READ_BY_DRAFT.isdisjoint(written):
            return False
        return OLD_KEYWORDS.isdisjoint(written) and written.get("format") != "enum"

    def _upgrade_and_check(self, node: Node) -> Keywords:
        written = node.source
        if self._schema.is_old_draft:
            ignored = CONSTRAINTS - {"$ref"} if "$ref" in written else _SINCE_2019
            for keyword in written:
                if keyword in ignored and keyword != "type":
                    self._schema.diagnostics.append(_ignored_by_draft(node, keyword))
            written = {key: value for key, value in written.items() if key not in ignored}
        keywords, names = upgrade_keywords(written)
        if self._is_draft_4 and isinstance(keywords.get("id"), str):
            keywords["$id"], names["$id"] = keywords.pop("id"), "id"
        # Elsewhere a null keyword is an absent one, but this is YAML's `- type: null`.
        if written == {"type": None} and node.path and isinstance(node.path[-1], int):
            keywords = dict(written)
        node.origins = {keyword: (*node.path, name) for keyword, name in names.items()}
        for keyword, value in list(keywords.items()):
            if keyword in SHAPES and not SHAPES[keyword].fits(value):
                self._schema.diagnostics.append(misshapen(keyword, value, node.path_of(keyword)))
                del keywords[keyword]
        return keywords

    def _register_definitions(self, node: Node, keywords: Keywords, base: str) -> str:
        base = self._resolver.enter(Located(node.source, node.path), base, keywords.get("$id"))
        for keyword in DEFINITIONS:
            for name, definition in keywords.get(keyword, {}).items():
                path = (*node.path_of(keyword), name)
                self._schema.declared.append(path)
                self._node(definition, path, base, name)
        return base

    def _below(self, keyword: str, value: Json, path: KeyPath, base: str) -> Json:
        if keyword in SCHEMA_MAP:
            return {name: self._node(v, (*path, name), base, name) for name, v in value.items()}
        if keyword in SCHEMA_LIST:
            return [self._node(v, (*path, index), base) for index, v in enumerate(value)]
        if (keyword in _KEEPS_BOOLEAN and isinstance(value, bool)) or (
            keyword == "items" and value is False
        ):
            return value
        return self._node(value, path, base)

    def _check_patterns(self, node: Node) -> None:
        for keyword in ("pattern", "patternProperties"):
            value = node.get(keyword, ())
            for pattern in [value] if isinstance(value, str) else value:
                if cause := why_invalid(pattern):
                    message = f"`{pattern}` is not a regular expression: {cause}"
                    self._schema.diagnostics.append(invalid(node.path_of(keyword), message))
                    node.pop(keyword, None)

    def _link(self) -> None:
        """Point each reference at `#` or `#/$defs/NAME`, whatever it said and wherever it led."""
        schema = self._schema
        refs = {schema.root.path: ROOT_REF}
        by_path: dict[KeyPath, Node] = {}
        uses: Counter[str] = Counter()
        indexed, linked = 0, []
        while self._references:
            batch, self._references = self._references, []
            for node, keyword, ref, base in batch:
                found = self._resolver.find(ref, base, keyword == "$dynamicRef", node.path)
                if found is None:
                    schema.diagnostics.append(self._resolver.dangling(ref, node.path_of(keyword)))
                    continue
                by_path.update((known.path, known) for known in schema.nodes[indexed:])
                indexed = len(schema.nodes)
                name = _definition_name(found.path)
                if found.path not in refs:
                    uses[name] += 1
                    numbered = name if uses[name] == 1 else f"{name}_{uses[name]}"
                    refs[found.path] = unused_name(REF_PREFIX + numbered, schema.definitions)
                target = by_path.get(found.path)
                if target is None:
                    target = self._node(*found, base, name)
                schema.definitions[refs[found.path]] = target
                linked.append(_refer(node, refs[found.path]))
        schema.diagnostics += cut_endless_chains(linked, schema.definitions)


def _allow_null(node: Node, refers: bool) -> Node:
    """Carry out OpenAPI's `nullable`, and give the node that now holds the constraints."""
    if refers or "const" in node or not node.keys().isdisjoint(IN_PLACE):
        inner = node.derive({key: node.pop(key) for key in list(node) if key in CONSTRAINTS})
        node["anyOf"] = [inner, new_node(node.path).derive({"type": "null"})]
        return inner
    if "type" in node and "null" not in types_of(node):
        node["type"] = [*types_of(node), "null"]
    if None not in node.get("enum", [None]):
        node["enum"] = [*node["enum"], None]
    return node


def _refer(node: Node, ref: str) -> Node:
    if "$ref" in node:
        node["allOf"] = [*node.get("allOf", ()), node.derive({})]
        node = node["allOf"][-1]
    node["$ref"] = ref
    return node


def _definition_name(path: KeyPath) -> str:
    name = next((step for step in path[::-1] if isinstance(step, str)), "")
    return re.sub(r"[^A-Za-z0-9_.-]", "_", name) or "_"


def _only_repeats(title: str, name: str) -> bool:
    title, name = ("".join(filter(str.isalnum, text)).lower() for text in (title, name))
    return title in (name, f"{name}arguments", f"{name}input", f"{name}output")


def _ignored_by_draft(node: Node, keyword: str) -> Diagnostic:
    where = " beside `$ref`" if "$ref" in node.source else ""
    return Diagnostic(
        (*node.path, keyword),
        f"`{keyword}` has no effect{where} in the draft that `$schema` names",
        "remove `$schema`, so that the schema is read as 2020-12",
        rule=RuleName.UNKNOWN_KEYWORD,
    )
