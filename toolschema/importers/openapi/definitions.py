"""Builds a spec's `$defs` from the components that requests and responses reach."""

from collections import defaultdict
from collections.abc import Iterable

from toolschema.importers.openapi.schemas import Schemas
from toolschema.schema.node import REF_PREFIX, Node, walk
from toolschema.schema.references import DefinitionNames
from toolschema.values import Json
from toolschema.wording import unused_name


def gather_definitions(
    parameters: list[Node], requests: Schemas, returns: list[Node], responses: Schemas
) -> dict[str, Json]:
    """Give the `$defs`, and point the `$ref`s of `parameters` and `returns` at them.

    A component that is the same in both directions stands once. Otherwise the response's gets
    `Output` after its name.
    """
    names = DefinitionNames({})
    sent = _reached(parameters, requests, names)
    received = _reached(returns, responses, names)
    taken = {*sent, *received}
    renamed = {}
    for ref in _differing(sent, received):
        renamed[ref] = unused_name(f"{ref}Output", taken)
        taken.add(renamed[ref])
    for node in walk([*returns, *received.values()]):
        if node.get("$ref") in renamed:
            node["$ref"] = renamed[node["$ref"]]
    definitions = sent | {renamed.get(ref, ref): node for ref, node in received.items()}
    return {ref.removeprefix(REF_PREFIX): node for ref, node in definitions.items()}


def _reached(roots: Iterable[Node], schemas: Schemas, names: DefinitionNames) -> dict[str, Node]:
    """The definitions that `roots` reach, each renamed by the place where it is written."""
    reached = {}
    for node in list(walk(roots, schemas.definitions)):
        if "$ref" in node:
            definition = schemas.definitions[node["$ref"]]
            node["$ref"] = names.ref(definition.path)
            reached[node["$ref"]] = definition
    return reached


def _differing(sent: dict[str, Node], received: dict[str, Node]) -> list[str]:
    """The definitions in both that differ, or that refer to one that does."""
    in_both = [ref for ref in received if ref in sent]
    users = defaultdict(list)
    for ref in in_both:
        for node in walk([received[ref]]):
            users[node.get("$ref")].append(ref)
    differing = [ref for ref in in_both if sent[ref] != received[ref]]
    seen = set(differing)
    for ref in differing:  # which grows
        for user in users[ref]:
            if user not in seen:
                seen.add(user)
                differing.append(user)
    return differing
