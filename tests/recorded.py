"""The example spec, and each vendor's response to it: one good call, then one bad."""

import json
from functools import cache
from pathlib import Path

import toolschema

FIXTURES = Path(__file__).parents[1] / "fixtures"
SPEC = FIXTURES / "tools.yaml"
GOOD = {"query": "late delivery", "limit": 3}
COMPLAINT = "Invalid arguments for `tag_ticket`: `tags` must have no duplicates."
OUTPUT = {"tickets": ["T-7"]}
OUTPUT_TEXT = '{"tickets":["T-7"]}'


@cache
def converted(target):
    return toolschema.load(SPEC).convert(target)


def conversion_for(vendor):
    """The conversion that a vendor's recording answers."""
    is_strict = vendor in ("openai", "openai-responses")  # these have strict mode's nulls
    return converted(f"{vendor}-strict" if is_strict else vendor)


def recorded(vendor):
    return json.loads((FIXTURES / "responses" / f"{vendor}.json").read_bytes())


def answers(conversion, response):
    """The messages that answer a recorded response, once its calls have been checked."""
    good, bad = conversion.calls(response)
    assert (good.name, json.dumps(good.arguments)) == ("search_tickets", json.dumps(GOOD))
    assert str(bad) == COMPLAINT
    return conversion.results([(good, OUTPUT), bad])


def paths(value):
    """The path of everything inside `value`."""
    steps = value if isinstance(value, dict) else range(len(value)) if type(value) is list else ()
    for step in steps:
        yield (step,)
        yield from ((step, *path) for path in paths(value[step]))


def changed(original, path, value):
    """A copy with `value` at `path`."""
    holder = copy = json.loads(json.dumps(original))
    for step in path[:-1]:
        holder = holder[step]
    holder[path[-1]] = value
    return copy
