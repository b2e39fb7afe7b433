"""Every rule has a page, its examples do what the page says, and its fixes hold."""

import json
import re
import tomllib
from pathlib import Path

import pytest

from tests.support import lost_calls, spec_of
from toolschema.lint.engine import lint_set
from toolschema.lint.fixes import fix_set
from toolschema.lint.registry import RULES
from toolschema.lint.settings import Settings


def examples(rule, heading):
    """The YAML blocks under a heading, each with the options of a TOML block right before it."""
    section = re.search(rf"^## {heading}\n(.*?)(?=^## |\Z)", rule.page(), re.DOTALL | re.MULTILINE)
    found, options = [], {}
    for language, text in re.findall(r"^```(\w+)\n(.*?)^```", section[1], re.DOTALL | re.MULTILINE):
        if language == "toml":
            options = tomllib.loads(text)["rules"][rule.name]
        elif language == "yaml":
            found.append((text, options))
    return found


def linter(rule, text, options):
    target = re.match(r"# toolschema lint( --as-is)? --target (\S+)", text)
    settings = Settings(select=("default", rule.name), options={rule.name: options})
    if target:
        settings.targets, settings.targets_from = (target.group(2),), "caller"
        settings.as_is = bool(target.group(1))
    return lambda specs: lint_set(specs, settings)


def cases(heading):
    return [
        pytest.param(rule, text, options, id=f"{name}-{number}")
        for name, rule in RULES.items()
        if (Path(__file__).parents[2] / "rules" / f"{name}.md").exists()
        for number, (text, options) in enumerate(examples(rule, heading))
    ]


def test_pages_and_rules_pair_up():
    pages = {page.stem for page in (Path(__file__).parents[2] / "rules").glob("*.md")}
    assert pages == set(RULES)


@pytest.mark.parametrize("name", RULES)
def test_page_opens_with_name_and_summary_and_has_both_examples(name):
    rule = RULES[name]
    title, summary = rule.page().split("\n\n")[:2]
    assert (title, " ".join(summary.split())) == (f"# {name}", rule.summary)
    assert examples(rule, "Bad")
    assert examples(rule, "Good")
    assert all(f"`{option}`" in rule.page() for option in rule.options)


@pytest.mark.parametrize(("rule", "text", "options"), cases("Bad"))
def test_bad_example_is_found(rule, text, options):
    assert rule.name in {finding.rule for finding in linter(rule, text, options)([spec_of(text)])}


@pytest.mark.parametrize(("rule", "text", "options"), cases("Good"))
def test_good_example_is_clean(rule, text, options):
    findings = linter(rule, text, options)([spec_of(text)])
    assert [f.message for f in findings if f.rule == rule.name or f.severity != "note"] == []


@pytest.mark.parametrize("name", RULES)
def test_a_rule_that_can_fix_shows_it_on_its_page_and_no_other_fixes(name):
    rule = RULES[name]
    fixes = [
        finding.diagnostic.fix
        for text, options in examples(rule, "Bad")
        for finding in linter(rule, text, options)([spec_of(text)])
        if finding.rule == name
    ]
    assert any(fixes) == rule.can_fix


FIXABLE = [case for case in cases("Bad") if case.values[0].can_fix]


@pytest.mark.parametrize(("rule", "text", "options"), FIXABLE)
def test_safe_fixes_lose_no_call(rule, text, options):
    spec = spec_of(text)
    fixed = fix_set([spec], linter(rule, text, options))
    assert lost_calls(spec, fixed.specs[0]) == []


@pytest.mark.parametrize("syntax", ["yaml", "json"])
@pytest.mark.parametrize(("rule", "text", "options"), FIXABLE)
def test_fix_parses_settles_and_removes_its_finding(rule, text, options, syntax):
    lint, spec = linter(rule, text, options), spec_of(text + "# the end\n")
    if syntax == "json":
        spec = spec_of(json.dumps(spec.document.value, indent=2), "tools.json")
    fixed = fix_set([spec], lint, unsafe=True)
    assert [f.message for f in fixed.findings if f.rule == rule.name and f.diagnostic.fix] == []
    assert fix_set(fixed.specs, lint, unsafe=True).applied == 0
    assert [t.description for t in fixed.specs[0].tools if t.description] or not any(
        t.description for t in spec.tools
    )
    assert syntax == "json" or fixed.specs[0].document.text.endswith("# the end\n")
