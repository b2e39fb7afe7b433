"""A union whose branches could not be told apart in a target's form of the call."""

SEVERITY = "warning"
FROM_CONVERT = True
