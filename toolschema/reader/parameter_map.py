"""Parameter maps: `{city: {type: string, required: true}}`, as Bedrock Agents write them."""

from toolschema.spec.model import Tool
from toolschema.values import Json, KeyPath


def as_schema(parameters: dict[str, Json]) -> dict[str, Json]:
    """Convert a parameter map to the equivalent object schema."""
    properties = {}
    for name, member in parameters.items():
        properties[name] = dict(member)
        if isinstance(member.get("required"), bool):
            del properties[name]["required"]
    required = [name for name, member in parameters.items() if member.get("required") is True]
    schema = {"type": "object", "properties": properties}
    return {**schema, "required": required} if required else schema


def restore_written_paths(tool: Tool) -> None:
    """Remove from a tool's paths the `properties` step, which only `as_schema` added."""
    root = tool.path_of("parameters")
    added = (*root, "properties")

    def written(path: KeyPath) -> KeyPath:
        return root + path[len(added) :] if path[: len(added)] == added else path

    for node in tool.parameters.own_nodes:
        node.path = written(node.path)
    tool.diagnostics = [found._replace(path=written(found.path)) for found in tool.diagnostics]
