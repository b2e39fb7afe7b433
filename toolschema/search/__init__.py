"""Finding the tools that match a query."""
