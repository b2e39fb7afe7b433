"""An entry that the vendor runs itself, or that has no schema, and so is passed over."""

from collections.abc import Iterator

from toolschema.findings.problem import Problem
from toolschema.lint.rules import Options
from toolschema.spec.model import Spec

SEVERITY = "note"


def check_spec(spec: Spec, options: Options) -> Iterator[Problem]:
    for name, path in spec.built_ins:
        yield Problem(path, f"`{name}` has no schema of its own, so it is not checked or converted")
