"""Specs from vendor files, Python code, MCP servers and OpenAPI."""
