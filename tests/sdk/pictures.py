"""An MCP result with text and an image."""

from mcp.types import CallToolResult, ImageContent, TextContent

PNG = "iVBORw0KGgr/+w=="  # with the two characters that URL-safe base64 spells differently
PICTURE = CallToolResult(
    content=[
        TextContent(type="text", text="A map."),
        ImageContent(type="image", data=PNG, mime_type="image/png"),
    ]
)
