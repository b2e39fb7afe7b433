"""JSON Schema itself: walk, resolve, normalise, merge and validate. Knows no vendor."""
