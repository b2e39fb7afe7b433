"""Checking cases against the tools, so that a mistake costs no request."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from toolschema.evaluate.cases import Case, Expectation
from toolschema.evaluate.matching import MATCHERS, Place, matcher_of
from toolschema.schema.kinds import kinds
from toolschema.schema.normalise import normalise
from toolschema.spec.model import Tool
from toolschema.values import Json, KeyPath
from toolschema.wording import closest, did_you_mean, join_code, short_json


class Mistake(NamedTuple):
    """Something wrong at `path` in a case file. A case with only warnings can still run."""

    path: KeyPath
    message: str
    is_error: bool = True


def check_case(case: Case, tools: Mapping[str, Tool]) -> Iterator[Mistake]:
    """Find the names in a case that the tools lack, and the expectations that cannot hold."""
    named = [
        *((name, (*case.path, "only", index)) for index, name in enumerate(case.only)),
        *((name, (*case.path, "results", name)) for name in case.results),
    ]
    for name, path in named:
        if name not in tools:
            yield _unknown_tool(name, path, tools)
    for expected in case.expect:
        if case.only and expected.name in tools and expected.name not in case.only:
            yield Mistake(expected.path, f"`{expected.name}` is expected, but `only` leaves it out")
        yield from check_expectation(expected, tools)


def check_expectation(expected: Expectation, tools: Mapping[str, Tool]) -> Iterator[Mistake]:
    """Find an unknown tool or argument, a malformed matcher, or a value that the tool refuses."""
    if expected.name not in tools:
        yield _unknown_tool(expected.name, expected.path, tools)
        return
    place = Place.root(tools[expected.name].parameters)
    yield from _check_value(expected.arguments, place, expected.path)


def _unknown_tool(name: str, path: KeyPath, tools: Mapping[str, Tool]) -> Mistake:
    hint = did_you_mean(name, tools) or f"; the tools are {join_code(tools)}"
    return Mistake(path, f"no tool is named `{name}`{hint}")


def _check_value(expected: Json, place: Place, path: KeyPath) -> Iterator[Mistake]:
    if matcher := matcher_of(expected):
        yield from _check_matcher(matcher, expected[matcher], place, (*path, matcher))
    elif isinstance(expected, dict):
        for key, value in expected.items():
            if cause := _why_not_a_key(key, place):
                yield Mistake((*path, key), cause)
            yield from _check_value(value, place.at(key), (*path, key))
    elif isinstance(expected, list):
        for index, item in enumerate(expected):
            yield from _check_value(item, place.at(index), (*path, index))
    elif place.nodes and expected != place.default:
        found = [place.schema.validator.violations(node, expected) for node in place.nodes]
        if all(found):
            cause = found[0][0]._replace(path=place.path).sentence("the arguments")
            yield Mistake(path, f"no valid call has this value: {cause}", is_error=False)


def _check_matcher(name: str, operand: Json, place: Place, path: KeyPath) -> Iterator[Mistake]:
    kind, words = MATCHERS[name]
    if not isinstance(operand, kind):
        yield Mistake(path, f"`{name}` takes {words}, not {short_json(operand)}")
    elif name == "$any_of":
        if not operand:
            yield Mistake(path, "`$any_of` needs at least one value")
        for index, option in enumerate(operand):
            yield from _check_value(option, place, (*path, index))
    elif name == "$schema":
        for diagnostic in normalise(operand, path).diagnostics:
            yield Mistake(diagnostic.path, diagnostic.message, diagnostic.is_error)


def _why_not_a_key(key: str, place: Place) -> str | None:
    """Say why an expected object cannot have `key`, or give None if it can."""
    declared = [
        name
        for part in place.parts
        for name in (*part.get("properties", ()), *part.get("required", ()))
    ]
    if key in declared:
        return None
    if key in MATCHERS:
        return f"the matcher `{key}` must be the only key of its mapping"
    # A query language may have keys such as `$gt`, so not every `$` starts a matcher.
    if key.startswith("$") and (closest(key, MATCHERS) or not _may_be_object(place)):
        hint = did_you_mean(key, MATCHERS) or f"; the matchers are {join_code(MATCHERS)}"
        return f"unknown matcher `{key}`{hint}"
    is_open = any(
        part.get("additionalProperties", False) is not False or "patternProperties" in part
        for part in place.parts
    )
    if place.path or is_open:
        return None
    known = join_code(dict.fromkeys(declared)) or "no arguments"
    return (
        f"this tool has no argument `{key}`{did_you_mean(key, declared) or f'; it takes {known}'}"
    )


def _may_be_object(place: Place) -> bool:
    definitions = place.schema.definitions
    return not place.nodes or any("object" in kinds(node, definitions) for node in place.nodes)
