"""Says in plain JSON Schema what OpenAPI's `discriminator` says.

A discriminator tells a server which schema to read a value by. It must not make a value invalid
that the server would read, so a tag is limited only to values that the document lists.
"""

from collections import defaultdict

from toolschema.importers.openapi.document import Unusable, text_of
from toolschema.importers.openapi.loader import BROKEN_REF, SchemaLoader, without_nullable
from toolschema.schema.kinds import enum_values
from toolschema.schema.merge import flatten
from toolschema.schema.node import Node, children, parts, types_of, walk
from toolschema.schema.references import Located, definition_name
from toolschema.values import Json
from toolschema.wording import short_json

_UNIONS = ("oneOf", "anyOf")

TagValues = dict[str, list[str]]  # a `mapping`, by the definition that the values select


def rewrite_discriminators(loader: SchemaLoader, roots: list[Node]) -> list[str]:
    """Rewrite the nodes in place, and give a note on each subtype that cannot be found."""
    if not any(_tag_of(node) or BROKEN_REF in node for node in walk(roots, loader.definitions)):
        return []
    rewriter = _Rewriter(loader)
    rewriter.run()
    return rewriter.notes


class _Rewriter:
    def __init__(self, loader: SchemaLoader) -> None:
        self._loader = loader
        self._definitions = loader.definitions
        self.notes: list[str] = []
        # A subtype names its parent, and nothing need name the subtype. So all are loaded.
        self._components = {
            name: loader.target(loader.load(written))
            for name, written in loader.api.components("schemas", "definitions").items()
        }
        self._names = {ref: name for name, ref in self._components.items()}

    def run(self) -> None:
        found: dict[int, tuple[Node, TagValues]] = {}
        while fresh := [n for n in self._all_nodes() if _tag_of(n) and id(n) not in found]:
            found |= {id(node): (node, self._load_mapping(node)) for node in fresh}
        self._loader.skip_aliases()
        for node, mapping in found.values():
            if union := _union_of(node):
                self._mend_loops(node, union)
                self._tag_branches(union, _tag_of(node), mapping)
        parents = {
            ref: found[id(node)][1]
            for ref, node in self._definitions.items()
            if id(node) in found and not _union_of(node)
        }
        self._offer_subtypes(parents)

    def _all_nodes(self) -> list[Node]:
        return list(walk(self._definitions.values()))

    def _load_mapping(self, node: Node) -> TagValues:
        discriminator = node["discriminator"]
        written = discriminator.get("mapping") if isinstance(discriminator, dict) else None
        mapping = defaultdict(list)
        for value, target in written.items() if isinstance(written, dict) else ():
            try:
                ref = self._components.get(str(target)) or self._load(str(target), node)
                mapping[ref].append(value)
            except Unusable as reason:
                place = self._loader.place(node.path)
                self.notes.append(f"left out the subtype `{value}` of {place}: {reason}")
        return dict(mapping)

    def _load(self, ref: str, holder: Node) -> str:
        written = self._loader.api.lookup(ref, Located(holder, holder.path))
        return self._loader.target(self._loader.load(written))

    def _mend_loops(self, parent: Node, union: Node) -> None:
        """Where a union lists subtypes that extend it, have them extend only its other keywords.

        As JSON Schema that is an endless loop, so normalising has cut its `$ref`s.
        """
        base = None
        for branch in children(union, _UNIONS):
            subtype = self._cut_target(branch)
            if subtype is None:
                continue
            for part in walk([self._definitions[subtype]], keywords=("allOf",)):
                if self._definitions.get(self._cut_target(part) or "") is parent:
                    base = base or self._define("{}Base", union.without(*_UNIONS))
                    part["$ref"], branch["$ref"] = base, subtype
                    del part[BROKEN_REF]
                    branch.pop(BROKEN_REF, None)

    def _cut_target(self, node: Node) -> str | None:
        """The definition that `node` referred to, if normalising has removed its `$ref`."""
        try:
            return self._load(str(node.written["$ref"]), node) if BROKEN_REF in node else None
        except Unusable:
            return None

    def _offer_subtypes(self, parents: dict[str, TagValues]) -> None:
        """Where a parent type is asked for, ask for a union of the types that extend it."""
        subtypes = {ref: dict.fromkeys(mapping) for ref, mapping in parents.items()}
        for ref in self._names:
            for part in parts(self._definitions[ref], self._definitions, ("allOf",)):
                if part.get("$ref") in parents:
                    subtypes[part["$ref"]][ref] = None
        named = {id(self._definitions[ref]) for found in subtypes.values() for ref in found}
        nodes = self._all_nodes()
        extensions = [node for node in nodes if id(node) in named or _adds_properties(node)]
        extending = set(map(id, walk(extensions, keywords=("allOf",))))
        unions = {
            ref: self._define_union(ref, list(found), parents[ref])
            for ref, found in subtypes.items()
            if found.keys() - {ref}
        }
        for node in nodes:
            if node.get("$ref") in unions and id(node) not in extending:
                node["$ref"] = unions[node["$ref"]]

    def _define_union(self, ref: str, subtypes: list[str], mapping: TagValues) -> str:
        parent = self._definitions[ref]
        tag = _tag_of(parent)
        listed = self._listed_values(self._flat(parent).get("properties", {}).get(tag))
        unmapped = [v for v in listed or () if not any(v in each for each in mapping.values())]
        # The parent is a choice too, unless the mapping leaves no value of the tag to it.
        if ref not in subtypes and (unmapped or not mapping):
            subtypes = [*subtypes, ref]
            mapping = mapping and mapping | {ref: unmapped}
        union = parent.derive({key: parent[key] for key in ("description",) if key in parent})
        union["anyOf"] = [parent.derive({"$ref": subtype}) for subtype in subtypes]
        self._tag_branches(union, tag, mapping)
        return self._define("Any{}", union)

    def _define(self, name_format: str, node: Node) -> str:
        """Add a definition, which is named after the one that `node` was derived from."""
        node.path = (*node.path, name_format.format(definition_name(node.path)))
        ref = f"#/added/{len(self._definitions)}"
        self._definitions[ref] = node
        return ref

    def _tag_branches(self, union: Node, tag: str, mapping: TagValues) -> None:
        """Require the tag in each branch, and give it the values that select that branch."""
        are_distinct = [self._tag_branch(each, tag, mapping) for each in children(union, _UNIONS)]
        if not all(are_distinct) and "anyOf" not in union:
            # The server tells such branches apart by the tag. `oneOf` would refuse them all.
            union["anyOf"] = union.pop("oneOf")

    def _tag_branch(self, branch: Node, tag: str, mapping: TagValues) -> bool:
        """Say whether the tag now rules out the other branches."""
        flat = self._flat(branch)
        declared = flat.get("properties", {}).get(tag)
        is_object = "properties" in flat or types_of(flat) == ["object"]
        if not is_object or (declared is None and flat.get("additionalProperties") is False):
            return True
        if tag not in flat.get("required", ()):
            branch["required"] = [*branch.get("required", ()), tag]
        listed = self._listed_values(declared)
        is_text = declared is None or types_of(self._flat(declared)) in ([], ["string"])
        if "$ref" not in branch or not is_text or len(listed or ()) == 1:
            return len(listed or ()) == 1
        name = self._names.get(branch["$ref"], "")
        values = mapping.get(branch["$ref"]) or ([name] if name in (listed or ()) else [])
        keywords: dict[str, Json] = {"type": "string"}
        if values := [value for value in values if listed is None or value in listed]:
            keywords["enum"] = values
        elif name and listed is None:  # by default the schema's name, but documents often differ
            keywords["description"] = f"{short_json(name)} for this type."
        else:
            return False
        branch["properties"] = {**branch.get("properties", {}), tag: branch.derive(keywords)}
        return bool(values)

    def _listed_values(self, tag_schema: Node | None) -> list[Json] | None:
        return None if tag_schema is None else enum_values(self._flat(tag_schema))

    def _flat(self, node: Node) -> Node:
        return flatten(node, self._definitions)


def _tag_of(node: Node) -> str:
    """The property that the node's discriminator names, if it has one. Swagger writes only that."""
    discriminator = node.get("discriminator")
    if isinstance(discriminator, dict):
        return text_of(discriminator, "propertyName")
    return discriminator if isinstance(discriminator, str) else ""


def _union_of(node: Node) -> Node | None:
    """The node that holds the `oneOf` or `anyOf` beside a discriminator, if there is one."""
    holder = without_nullable(node)
    return None if holder.keys().isdisjoint(_UNIONS) else holder


def _adds_properties(node: Node) -> bool:
    """Whether a node is a subtype with no name: it has properties beside what it refers to."""
    return any("properties" in part for part in walk([node], keywords=("allOf",)))
