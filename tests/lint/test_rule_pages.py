"""Every rule has a page, its examples do what the page says, and its fixes hold."""

import json
import re
from pathlib import Path

import pytest

from tests.support import spec_of
from toolschema.lint.engine import lint_set
from toolschema.lint.fixes import fix_set
from toolschema.lint.registry import RULES
from toolschema.lint.settings import Settings


def examples(rule, heading):
    """The YAML blocks under a heading. A first line `# options: JSON` sets the rule's options."""
    section = re.search(rf"^## {heading}\n(.*?)(?=^## |\Z)", rule.page(), re.DOTALL | re.MULTILINE)
    return re.findall(r"^```yaml\n(.*?)^```", section.group(1), re.DOTALL | re.MULTILINE)


def linter(rule, text):
    options = re.match(r"# options: (.*)", text)
    target = re.match(r"# toolschema lint( --as-is)? --target (\S+)", text)
    settings = Settings(
        select=("default", rule.name),
        options={rule.name: json.loads(options.group(1))} if options else {},
    )
    if target:
        settings.targets, settings.targets_are_explicit = (target.group(2),), True
        settings.as_is = bool(target.group(1))
    return lambda specs: lint_set(specs, settings)


def cases(heading):
    return [
        pytest.param(rule, text, id=f"{name}-{number}")
        for name, rule in RULES.items()
        if (Path(__file__).parents[2] / "rules" / f"{name}.md").exists()
        for number, text in enumerate(examples(rule, heading))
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


@pytest.mark.parametrize(("rule", "text"), cases("Bad"))
def test_bad_example_is_found(rule, text):
    assert rule.name in {finding.rule for finding in linter(rule, text)([spec_of(text)])}


@pytest.mark.parametrize(("rule", "text"), cases("Good"))
def test_good_example_is_clean(rule, text):
    findings = linter(rule, text)([spec_of(text)])
    assert [f.message for f in findings if f.rule == rule.name or f.severity != "note"] == []


def fixable_cases():
    return [
        case
        for case in cases("Bad")
        for rule, text in [case.values]
        if any(
            f.rule == rule.name and f.diagnostic.fix for f in linter(rule, text)([spec_of(text)])
        )
    ]


@pytest.mark.parametrize("syntax", ["yaml", "json"])
@pytest.mark.parametrize(("rule", "text"), fixable_cases())
def test_fix_parses_settles_and_removes_its_finding(rule, text, syntax):
    lint, spec = linter(rule, text), spec_of(text + "# the end\n")
    if syntax == "json":
        spec = spec_of(json.dumps(spec.document.value, indent=2), "tools.json")
    fixed = fix_set([spec], lint, unsafe=True)
    assert fixed.applied
    assert [f.message for f in fixed.findings if f.rule == rule.name and f.diagnostic.fix] == []
    assert fix_set(fixed.specs, lint, unsafe=True).applied == 0
    assert [t.description for t in fixed.specs[0].tools if t.description] or not any(
        t.description for t in spec.tools
    )
    assert syntax == "json" or fixed.specs[0].document.text.endswith("# the end\n")
