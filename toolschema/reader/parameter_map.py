"""Parameters written as a map from name to type with `required` flags, as for Bedrock Agents."""

from toolschema.spec.model import Tool
from toolschema.values import Json, KeyPath


def as_schema(parameters: dict[str, Json]) -> dict[str, Json]:
    """Write a parameter map as the object schema that it means."""
    properties = {}
    for name, member in parameters.items():
        properties[name] = dict(member)
        if isinstance(member.get("required"), bool):
            del properties[name]["required"]
    required = [name for name, member in parameters.items() if member.get("required") is True]
    schema = {"type": "object", "properties": properties}
    return {**schema, "required": required} if required else schema


def restore_paths(tool: Tool) -> None:
    """Make the paths of a tool that `as_schema` translated lead to the map as it is written."""
    root = tool.path_of("parameters")
    added = (*root, "properties")

    def written(path: KeyPath) -> KeyPath:
        return root + path[len(added) :] if path[: len(added)] == added else path

    for node in tool.parameters.own_nodes:
        node.path = written(node.path)
    tool.diagnostics = [found._replace(path=written(found.path)) for found in tool.diagnostics]
