"""An `x-toolschema-ignore` that is misspelt, and so silences nothing."""

# `lint.suppression` reports it, as it reads the lists.
SEVERITY = "warning"
