"""Which names a target allows for tools and for top-level arguments."""

import re
import unicodedata
import zlib
from collections.abc import Container, Iterator
from functools import lru_cache
from typing import Literal, NamedTuple, TypeAlias

from toolschema.diagnostics import Diagnostic
from toolschema.rule_names import RuleName
from toolschema.targets.target import SEVERITY_AS_IS, Fact, Status, Target
from toolschema.values import KeyPath
from toolschema.wording import join_code, unused_name

Kind: TypeAlias = Literal["tool", "argument"]
_LENGTH_LIMIT = {"tool": "name-length", "argument": "argument-length"}
_RULE = {"tool": RuleName.INVALID_NAME, "argument": RuleName.INVALID_PROPERTY_NAME}
_SUFFIX_ROOM = 12


class Objection(NamedTuple):
    status: Status
    cause: str  # follows the name


@lru_cache(maxsize=4096)
def objection(name: str, kind: Kind, target: Target) -> Objection | None:
    """Find the gravest thing that the target has against `name`."""
    found = [
        Objection(fact.status, cause)
        for fact in (
            *target.facts_for("names", kind),
            *target.facts_for("limits", _LENGTH_LIMIT[kind]),
        )
        if fact.status in SEVERITY_AS_IS
        for cause in _causes(name, fact)
    ]
    return min(found, key=lambda each: each.status != "refused") if found else None


def name_diagnostic(name: str, kind: Kind, path: KeyPath, target: Target) -> Diagnostic | None:
    found = objection(name, kind, target)
    if found is None:
        return None
    message = f"`{name}` {found.cause}, so {target.vendor} {target.consequence(found.status)}"
    help = "rename it" + (", or convert with --reshape" if found.status == "refused" else "")
    return Diagnostic(path, message, help, severity=SEVERITY_AS_IS[found.status], rule=_RULE[kind])


def allowed_name(name: str, kind: Kind, target: Target, taken: Container[str]) -> str:
    """Make the nearest name that the target allows and that is not taken."""
    name = "".join(c for c in unicodedata.normalize("NFKD", name) if not unicodedata.combining(c))
    for fact in target.facts_for("names", kind):
        if "characters" in fact.detail:
            name = re.sub(f"[^{fact.detail['characters']}]+", "_", name).rstrip("_") or "_"
        if "first" in fact.detail and not re.match(f"[{fact.detail['first']}]", name):
            name = f"_{name}"
    for fact in target.facts_for("limits", _LENGTH_LIMIT[kind])[:1]:
        free = unused_name(name, taken)
        if len(free) > fact.detail["most"]:
            name = f"{name[: fact.detail['most'] - _SUFFIX_ROOM]}_{zlib.crc32(name.encode()):08x}"
    return unused_name(name, taken)


def _causes(name: str, fact: Fact) -> Iterator[str]:
    detail = fact.detail
    if "most" in detail and len(name) > detail["most"]:
        yield f"has {len(name)} characters, over the limit of {detail['most']}"
    if name in detail.get("reserved", ()):
        yield "is a reserved name on some models"
    if "characters" in detail and not re.fullmatch(f"[{detail['characters']}]+", name):
        others = dict.fromkeys(re.findall(f"[^{detail['characters']}]", name))
        yield f"contains {join_code(others).replace('` `', 'a space')}" if others else "is empty"
    elif "first" in detail and not re.match(f"[{detail['first']}]", name):
        yield f"starts with `{name[:1]}`"
