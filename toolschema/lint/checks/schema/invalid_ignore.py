"""An `x-toolschema-ignore` that is misspelt, and so silences nothing."""

from toolschema.lint.rule import Rule
from toolschema.rule_names import RuleName

# This rule has no check: `lint.suppression` reports it while reading the ignore lists.


RULE = Rule(
    RuleName.INVALID_IGNORE,
    summary=__doc__,
    severity="warning",
)
