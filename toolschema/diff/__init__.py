"""What changed between two versions of a tool set."""
