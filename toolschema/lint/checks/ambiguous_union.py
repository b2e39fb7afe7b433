"""A union whose branches could not be told apart in a target's form of the call."""

# Only convert reports this.
SEVERITY = "warning"
