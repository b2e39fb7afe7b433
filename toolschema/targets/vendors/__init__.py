"""One module for each vendor's format: its tools, request, calls and results."""
