"""Finding the tools in a parsed file, in any vendor's format."""
