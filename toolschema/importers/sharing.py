"""Moving the definitions that several schemas repeat to the top of their spec."""

from collections import defaultdict

from toolschema.schema.node import REF_PREFIX
from toolschema.spec.model import ToolFile
from toolschema.values import Json, compact


def share_definitions(spec: ToolFile) -> dict[str, Json]:
    """Take each repeated definition out of the document of `spec`, and give them by name.

    One stays if its name means something else anywhere, or if it refers to one that stays.
    """
    taken = {name for shared in spec.shared for name in shared.value}
    owners: dict[str, list[dict[str, Json]]] = defaultdict(list)
    needed_by: dict[str, set[str]] = defaultdict(set)
    for schema in (schema for tool in spec.tools for schema in tool.schemas):
        written, top = schema.root.source, (*schema.root.path, "$defs")
        if not isinstance(written.get("$defs"), dict):
            continue
        for name in written["$defs"]:
            owners[name].append(written)
        for node in schema.nodes:
            is_inside = node.path[: len(top)] == top
            if is_inside and isinstance(ref := node.written.get("$ref"), str):
                needed_by[ref.removeprefix(REF_PREFIX)].add(str(node.path[len(top)]))
    moving = {
        name: schemas[0]["$defs"][name]
        for name, schemas in owners.items()
        if len(schemas) > 1
        and name not in taken
        and len({compact(schema["$defs"][name]) for schema in schemas}) == 1
    }
    staying = [name for name in needed_by if name not in moving and name not in taken]
    while staying:
        for name in needed_by[staying.pop()] & moving.keys():
            del moving[name]
            staying.append(name)
    for name in moving:
        for written in owners[name]:
            del written["$defs"][name]
            if not written["$defs"]:
                del written["$defs"]
    return moving
