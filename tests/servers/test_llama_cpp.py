"""A real llama-server keeps its grammar for whatever the `llama-cpp` target writes."""

from pathlib import Path

import pytest

import toolschema
from tests.support import obj
from tests.targets.samples import SAMPLES, STRING, holding, matching

FIXTURES = Path(__file__).parents[2] / "fixtures"
# What the server makes of each of these as it is written.
TROUBLE = {
    "unanchored": (matching("a+"), "refused"),
    "root reference": (holding({"type": "array", "items": {"$ref": "#"}}), "refused"),
    "property named $ref": (holding(obj(**{"$ref": STRING})), "refused"),
    "digit class": (matching(r"^\d+$"), "lost"),
    "quoted dash": (matching(r"^[a\-z]+$"), "lost"),
    "large repeat": (matching("^a{1,5000}$"), "lost"),
    "long string": (holding({**STRING, "maxLength": 2000}), "lost"),
    "long array": (holding({"type": "array", "items": STRING, "maxItems": 5000}), "lost"),
}


def converted(source):
    return toolschema.load(source).convert("llama-cpp", skip_invalid=True).tools


@pytest.mark.parametrize(("tool", "as_written"), TROUBLE.values(), ids=TROUBLE)
def test_convert_avoids_what_breaks_the_grammar(send, tool, as_written):
    assert send({"type": "function", "function": tool}) == as_written
    assert [send(sent) for sent in converted([tool])] == ["kept"]


def test_crossed_lengths_keep_the_grammar(send):
    # Not sent as it is written, since that makes the server run out of memory.
    [sent] = converted([holding({**STRING, "minLength": 5, "maxLength": 2})])
    assert "minLength" not in sent["function"]["parameters"]["properties"]["v"]
    assert send(sent) == "kept"


@pytest.mark.parametrize("construct", SAMPLES)
def test_each_construct_keeps_the_grammar(send, construct):
    assert [send(sent) for sent in converted([SAMPLES[construct]])] == ["kept"]


@pytest.mark.parametrize("name", ["tools.yaml", "cases/hard-schemas.json"])
def test_the_fixtures_keep_the_grammar(send, name):
    outcomes = {sent["function"]["name"]: send(sent) for sent in converted(FIXTURES / name)}
    assert outcomes
    assert {name: found for name, found in outcomes.items() if found != "kept"} == {}
