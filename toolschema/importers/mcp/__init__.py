"""Tools from a running MCP server, fetched through the official SDK."""
