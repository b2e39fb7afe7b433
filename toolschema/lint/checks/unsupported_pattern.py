"""A `pattern` that uses a regular-expression feature that a vendor lacks."""

from collections.abc import Iterator

from toolschema.findings.problem import Problem, subject
from toolschema.lint.sent import one_of, sent_nodes
from toolschema.schema.patterns import features
from toolschema.spec.model import Tool
from toolschema.targets.profile import Profile
from toolschema.targets.verdict import verdict

SEVERITY = "error"
_USES = {
    "lookaround": "lookaround",
    "backreference": "a backreference",
    "word-boundary": "a word boundary",
    "large-repeat": "a large counted repeat",
    "unicode-property": "a Unicode property class",
    "non-python-regex": "syntax that Python's `re` cannot read",
}
_HELP = "simplify the pattern, or state the rule in the description, as `toolschema convert` does"


def check_sent(tool: Tool, profile: Profile) -> Iterator[Problem]:
    for node in sent_nodes(tool, profile):
        if "pattern" not in node:
            continue
        found: list[Problem] = []
        for feature in features(node["pattern"]):
            cause = f"the pattern of {subject(node.path)} uses {_USES[feature]}"
            found += verdict(profile.constructs[feature], node.place("pattern"), cause, _HELP)
        yield from one_of(found)
