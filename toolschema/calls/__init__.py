"""The way back: from a model's response to checked calls, and on to their results."""
