"""Loading profiles: the built-in ones of `rules/targets`, and a project's own."""

import tomllib
from collections.abc import Mapping
from functools import cache
from pathlib import Path

from toolschema.errors import InputError, UsageError
from toolschema.rulebook import RULEBOOK
from toolschema.spec.model import Tool
from toolschema.targets.target import ANY_OTHER, Fact, Target
from toolschema.values import Json
from toolschema.wording import closest

DEFAULT_TARGETS = ("openai-strict", "anthropic", "gemini")
_FOLDER = RULEBOOK / "targets"
_INHERITED = ("envelope", "reads", "dialect")
_OTHER_NAMES = {"claude": "anthropic", "google": "gemini", "gpt": "openai", "azure": "openai"}
_FACT_KEYS = ("of", "status", "source", "confidence")


def target_names() -> list[str]:
    return sorted(path.stem for path in _FOLDER.glob("*.toml"))


def load_target(target: str) -> Target:
    """The profile of a built-in target, or the one in the file `target` if that ends in .toml."""
    return _own(Path(target)) if target.lower().endswith(".toml") else _built_in(target)


def form_for(target: Target, tool: Tool, strict: bool = False) -> Target:
    """The strict or the plain form of a target, whichever `tool` is to have."""
    if target.is_strict_for(tool, strict):
        return _built_in(target.strict_form_name) if target.strict_form_name else target
    return plain_form(target)


def plain_form(target: Target) -> Target:
    return target.fallback if target.strict and target.fallback else target


@cache
def _built_in(name: str) -> Target:
    return _profile(name, _table(name))


@cache
def _table(name: str) -> Mapping[str, Json]:
    names = target_names()
    if name not in names:
        guess = _OTHER_NAMES.get(name.lower()) or closest(name, names, 0.6)
        hint = f"did you mean `{guess}`?" if guess else f"the targets are {', '.join(names)}"
        raise UsageError(f"unknown target `{name}`; {hint}")
    return tomllib.loads((_FOLDER / f"{name}.toml").read_text("utf-8"))


def _own(path: Path) -> Target:
    from toolschema.targets.profile_file import read_profile

    table = read_profile(path)
    try:
        return _profile(path.stem, table)
    except UsageError as error:
        raise InputError(str(error), str(path)) from None


def _lineage(table: Mapping[str, Json]) -> list[Mapping[str, Json]]:
    """What `table` extends, each once and ancestors first, then `table`."""
    ancestors = (found for name in table.get("extends", ()) for found in _lineage(_table(name)))
    return [*{id(ancestor): ancestor for ancestor in ancestors}.values(), table]


def _profile(name: str, table: Mapping[str, Json]) -> Target:
    settings: dict[str, Json] = {"reads": None, "dialect": "json-schema"}
    facts: list[Fact] = []
    for layer in _lineage(table):
        settings |= {key: layer[key] for key in _INHERITED if key in layer}
        own = _facts(layer)
        facts = _without(facts, own) + own
    if strict_form := table.get("strict_form"):
        _table(strict_form)
    return Target(
        name,
        table["vendor"],
        table.get("summary", ""),
        strict=table.get("strict", False),
        facts=facts,
        fallback=_built_in(table["fallback"]) if "fallback" in table else None,
        strict_form_name=strict_form,
        envelope=settings["envelope"],
        input_format=settings["reads"],
        dialect=settings["dialect"],
    )


def _facts(table: Mapping[str, Json]) -> list[Fact]:
    return [
        Fact(
            topic,
            (line["of"],) if isinstance(line["of"], str) else tuple(line["of"]),
            line["status"],
            {key: value for key, value in line.items() if key not in _FACT_KEYS},
            table["sources"][line["source"]]["url"],
            table["sources"][line["source"]]["date"],
            line["confidence"],
        )
        for topic, lines in table.get("facts", {}).items()
        for line in lines
    ]


def _without(inherited: list[Fact], own: list[Fact]) -> list[Fact]:
    """A fact replaces the inherited ones on its subject; one about `*` replaces its whole topic."""
    replaced = {(fact.topic, name) for fact in own for name in fact.of}
    return [
        fact._replace(of=names)
        for fact in inherited
        if (fact.topic, ANY_OTHER) not in replaced
        and (names := tuple(name for name in fact.of if (fact.topic, name) not in replaced))
    ]
