"""Files as values with positions, edits to their text, and safe writes."""
