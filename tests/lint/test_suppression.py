import pytest

from tests.support import obj, spec_of, tool
from toolschema.lint.engine import lint_set
from toolschema.lint.fixes import fix_set
from toolschema.lint.settings import Settings

KEY = "x-toolschema-ignore"
IGNORE = {KEY: ["missing-enum"]}
PROSE = {"type": "string", "description": "One of: high, medium, low."}
REF = obj(level={"$ref": "#/$defs/Level"})
RULES = ("missing-enum", "invalid-ignore", "unused-ignore")


def found(source, *more_rules, **settings):
    chosen = Settings(select=(*RULES, *more_rules), **settings)
    return [finding.rule for finding in lint_set([spec_of(source)], chosen)]


@pytest.mark.parametrize(
    "source",
    [
        {**IGNORE, "tools": [tool(parameters=obj(level=PROSE))]},
        [tool(parameters=obj(level=PROSE), **IGNORE)],
        [tool(parameters=obj(level=PROSE), **{KEY: "missing-enum"})],
        [tool(parameters=obj(level=PROSE) | IGNORE)],
        [tool(parameters=obj(level=PROSE | IGNORE))],
        [{"type": "function", "function": tool(parameters=obj(level=PROSE)), **IGNORE}],
        {"$defs": {"Level": obj(a=PROSE) | IGNORE}, "tools": [tool(n, "A.", REF) for n in "ab"]},
        {"$defs": {"Level": obj(a=PROSE)}, "tools": [tool(parameters=REF, **IGNORE)]},
    ],
)
def test_each_scope_silences(source):
    assert found(source) == []


def test_it_reaches_no_further_than_its_scope():
    assert found([tool(parameters=obj(a=PROSE | IGNORE, b=PROSE))]) == ["missing-enum"]
    apart = [tool(**IGNORE), tool("b", parameters=obj(a=PROSE))]
    assert found(apart) == ["missing-enum", "unused-ignore"]


def test_it_works_on_a_definition_that_no_tool_uses():
    source = {"$defs": {"Spare": {KEY: ["unused-definition"]}}, "tools": [tool()]}
    assert found(source, "unused-definition") == []


@pytest.mark.parametrize(
    "directive",
    [
        f"{KEY}: [missing-enums]",
        f"{KEY}: [all]",
        f"{KEY}: true",
        f"{KEY}: [[missing-enum]]",
        "x-toolschema-ignores: [missing-enum]",
        "x-tool-schema-ignore: [missing-enum]",
        "toolschema-ignore: [missing-enum]",
    ],
)
def test_a_misspelt_one_is_reported_and_silences_nothing(directive):
    source = f"{directive}\ntools: [{tool(parameters=obj(level=PROSE))}]"
    assert found(source) == ["invalid-ignore", "missing-enum"]


def test_a_null_list_and_other_extensions_are_left_alone():
    assert found([tool(**{KEY: None, "x-tool-owner": "wells"})]) == []


def test_an_unused_name_is_removed_and_so_is_a_list_that_it_leaves_empty():
    source = f"name: a\ndescription: B.\n{KEY}: [missing-enum, dangling-ref]\n"
    settings = Settings(select=(*RULES, "dangling-ref"))
    fixed = fix_set([spec_of(source)], lambda specs: lint_set(specs, settings))
    assert fixed.specs[0].document.text == "name: a\ndescription: B.\n"


def test_it_is_not_unused_if_its_rule_did_not_fully_run():
    vendor, of_sets = ({KEY: [rule]} for rule in ("unsupported-keyword", "overlapping-tools"))
    assert found([tool(**vendor)]) == []
    assert found([tool(**vendor)], "unsupported-keyword") == ["unused-ignore"]
    assert found([tool(**vendor)], "unsupported-keyword", targets_from="caller") == []
    assert found([tool(parameters=REF, **vendor)], "unsupported-keyword") == []
    assert found([tool(**of_sets)], "overlapping-tools") == ["unused-ignore"]
    assert found(tool(**of_sets), "overlapping-tools") == []


def test_unused_ignore_can_itself_be_ignored():
    assert found([tool(**{KEY: ["missing-enum", "unused-ignore"]})]) == []


def test_an_aliased_list_is_used_if_one_copy_is():
    source = f"""
        - {{name: a, description: A., {KEY}: &quiet [missing-enum]}}
        - {{name: b, description: B., {KEY}: *quiet, parameters: {obj(level=PROSE)}}}
    """
    assert found(source) == []


@pytest.mark.parametrize("marked", [(0,), (1,), (0, 1)])
def test_either_or_both_of_a_pair_can_silence_it(marked):
    pair = [tool(**({KEY: ["duplicate-name"]} if n in marked else {})) for n in range(2)]
    assert found(pair, "duplicate-name") == []
