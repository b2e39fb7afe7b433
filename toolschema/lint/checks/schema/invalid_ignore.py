"""An `x-toolschema-ignore` that is misspelt, and so silences nothing."""

from toolschema.lint.rule import Rule
from toolschema.rule_names import RuleName

# `lint.suppression` reports it, as it reads the lists.


RULE = Rule(
    RuleName.INVALID_IGNORE,
    summary=__doc__,
    severity="warning",
)
