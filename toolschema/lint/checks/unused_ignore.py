"""An `x-toolschema-ignore` for a rule that finds nothing there."""

# `lint.suppression` reports it, once every other rule has run.
SEVERITY = "warning"
