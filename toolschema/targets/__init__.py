"""What each vendor accepts, and the shapes of its tools, calls and results."""
