"""One module for each vendor's shapes: its tools, request, calls and results."""
