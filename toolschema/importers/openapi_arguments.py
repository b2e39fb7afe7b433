"""The inputs of one operation as a tool's arguments."""

from collections.abc import Container, Iterator
from functools import cache
from typing import NamedTuple

from toolschema.importers.openapi_operations import Input
from toolschema.importers.openapi_schemas import Schemas
from toolschema.importers.plain_schema import put_in_reading_order
from toolschema.schema.keywords import CONSTRAINTS
from toolschema.schema.node import Keywords, Node, types_of
from toolschema.targets.catalogue import load_target, target_names
from toolschema.targets.names import Kind, allowed_name, objection
from toolschema.targets.target import Target
from toolschema.values import Json
from toolschema.wording import unused_name

_SPREADABLE = frozenset({"type", "properties", "required", "additionalProperties"})
_CREDENTIALS = frozenset({"apikey", "accesstoken", "authtoken", "oauthtoken", "clientsecret"})


class Arguments(NamedTuple):
    schema: Keywords
    renamed: dict[str, Json]  # where each new name goes in a request, and as what
    credentials: list[str]  # the fields of the body that are left out


def arguments_of(inputs: list[tuple[Input, Node]], schemas: Schemas) -> Arguments:
    """The fields of a body stand beside the parameters, unless it is more than its fields."""
    found: list[Input] = []
    rest: Keywords = {}
    credentials = []
    for given, node in inputs:
        schemas.check(node)
        flat = schemas.flat(node)
        if given.place == "body" and _can_spread(flat, given.required):
            found += (each for each in _fields(flat) if not is_credential(each.name))
            credentials = [*filter(is_credential, flat["properties"])]
            rest = {key: flat[key] for key in ("additionalProperties",) if key in flat}
            continue
        schema = {**node, "description": given.description} if given.description else dict(node)
        put_in_reading_order(schema)
        required = given.required is not False  # a body's is often forgotten
        found.append(given._replace(schema=schema, required=required))
    by_name = _named(found)
    root: Keywords = {"type": "object", "properties": {n: e.schema for n, e in by_name.items()}}
    if needed := [name for name, each in by_name.items() if each.required]:
        root["required"] = needed
    renamed = {n: {"in": e.place, "name": e.name} for n, e in by_name.items() if n != e.name}
    return Arguments(root | rest, renamed, credentials)


def is_credential(name: str) -> bool:
    return name.lower().replace("_", "").replace("-", "") in _CREDENTIALS


def portable_name(name: str, kind: Kind, taken: Container[str]) -> str:
    """The nearest free name that every vendor takes."""
    free = unused_name(name, taken)
    for target in _profiles():
        found = objection(free, kind, target)
        if found and (found.status == "refused" or kind == "tool"):
            free = allowed_name(free, kind, target, taken)
    return free


@cache
def _profiles() -> list[Target]:
    return [load_target(name) for name in target_names()]


def _can_spread(body: Node, required: bool | None) -> bool:
    return (
        "properties" in body
        and "object" in types_of(body)
        and body.keys() & CONSTRAINTS <= _SPREADABLE
        and set(body.get("required", ())) <= body["properties"].keys()
        # Its required fields are needed only if it is sent at all.
        and not (required is False and body.get("required"))
    )


def _fields(body: Node) -> Iterator[Input]:
    required = set(body.get("required", ()))
    for name, member in body["properties"].items():
        yield Input(name, "body", member, name in required, "")


def _named(inputs: list[Input]) -> dict[str, Input]:
    """The first of two with one name keeps it, and the other takes its place as a prefix."""
    taken = {each.name for each in inputs}
    by_name: dict[str, Input] = {}
    for each in inputs:
        name = each.name
        if name in by_name:
            name = portable_name(f"{each.place}_{name}", "argument", taken)
        elif (allowed := portable_name(name, "argument", ())) != name:
            name = portable_name(allowed, "argument", taken)
        taken.add(name)
        by_name[name] = each
    return by_name
