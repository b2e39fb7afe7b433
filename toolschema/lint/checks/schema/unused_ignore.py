"""An `x-toolschema-ignore` for a rule that finds nothing there."""

from toolschema.lint.rule import Rule
from toolschema.rule_names import RuleName

# This rule has no check: `lint.suppression` reports it once every other rule has run.


RULE = Rule(
    RuleName.UNUSED_IGNORE,
    summary=__doc__,
    severity="warning",
    can_fix=True,
)
