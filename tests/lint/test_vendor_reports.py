"""Each case reproduces a public report of what a vendor refused or accepted."""

import json
from pathlib import Path

import pytest

from tests.lint.as_is import as_is, sent
from tests.support import spec_of
from toolschema.lint.engine import lint_set

REPORTS = Path(__file__).parents[2] / "fixtures" / "cases" / "vendor-reports.jsonl"
CASES = [json.loads(line) for line in REPORTS.read_text("utf-8").splitlines()]


def expecting(verdict):
    chosen = [pytest.param(case, id=case["id"]) for case in CASES if case["expect"] == verdict]
    return pytest.mark.parametrize("case", chosen)


def test_every_case_has_one_of_the_three_verdicts():
    assert {case["expect"] for case in CASES} == {"error", "warning", "no-error"}


@expecting("error")
def test_a_refusal_is_exactly_one_error(case):
    assert [f.severity for f in sent(case["target"], *case["tools"])].count("error") == 1


@expecting("warning")
def test_a_silent_failure_is_one_warning_about_its_target(case):
    [finding] = sent(case["target"], *case["tools"])
    assert (finding.severity, finding.targets) == ("warning", [case["target"]])


@expecting("no-error")
def test_an_accepted_tool_gets_no_error_from_any_default_rule(case):
    findings = lint_set([spec_of({"tools": case["tools"]})], as_is(case["target"], ("default",)))
    assert [f.message for f in findings if f.severity == "error"] == []
