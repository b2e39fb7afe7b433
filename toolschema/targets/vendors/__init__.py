"""One module for each vendor's format: how to recognise and write it, and its calls and results."""
