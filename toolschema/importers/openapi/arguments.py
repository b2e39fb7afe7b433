"""Turns the inputs of one operation into a tool's parameters."""

from collections.abc import Container
from functools import cache
from typing import NamedTuple

from toolschema.importers.openapi.document import Unusable
from toolschema.importers.openapi.messages import Input
from toolschema.importers.openapi.schemas import Schemas
from toolschema.importers.plain_schema import put_in_reading_order
from toolschema.schema.keywords import CONSTRAINTS
from toolschema.schema.node import Node, children, new_node, types_of
from toolschema.targets.catalogue import load_target, target_names
from toolschema.targets.names import Kind, allowed_name, objection
from toolschema.targets.target import Target
from toolschema.values import Json
from toolschema.wording import unused_name

_SPREADABLE = frozenset({"type", "properties", "required", "additionalProperties"})
_CREDENTIALS = frozenset({"apikey", "accesstoken", "authtoken", "oauthtoken", "clientsecret"})
_TAKES_A_FILE = "it takes a file, which a model cannot send"


class Arguments(NamedTuple):
    schema: Node
    renamed: dict[str, Json]  # where each new name goes in a request, and as what
    credentials: list[str]  # the fields of the body that are left out as credentials
    files: list[str]  # the optional fields of the body that are left out as files


class _Argument(NamedTuple):
    name: str
    place: str
    schema: Node
    required: bool


def arguments_of(inputs: list[Input], schemas: Schemas) -> Arguments:
    """Put the fields of a body beside the parameters, unless it is more than its fields.

    Raises `Unusable`.
    """
    root = new_node(())
    found, credentials, files = [], [], []
    for given in inputs:
        node = schemas.node(given.schema)
        flat = schemas.flat(node)
        if optional_files := _optional_files(flat, schemas):
            files += optional_files
            fields = {n: each for n, each in flat["properties"].items() if n not in optional_files}
            node = flat = flat.derive(flat | {"properties": fields})
        if given.place == "body" and _can_spread(flat, given.required):
            for name, field in flat["properties"].items():
                if is_credential(name):
                    credentials.append(name)
                else:
                    found.append(_Argument(name, "body", field, name in flat.get("required", ())))
            if "additionalProperties" in flat:
                root["additionalProperties"] = flat["additionalProperties"]
        else:
            schema = node.derive(node | given.annotations)
            put_in_reading_order(schema)
            # A body's `required` is often forgotten, so only `false` makes it optional.
            found.append(_Argument(given.name, given.place, schema, given.required is not False))
    by_name = _with_unique_names(found)
    root |= {"type": "object", "properties": {name: each.schema for name, each in by_name.items()}}
    if required := [name for name, each in by_name.items() if each.required]:
        root["required"] = required
    put_in_reading_order(root)
    renamed = {n: {"in": e.place, "name": e.name} for n, e in by_name.items() if n != e.name}
    return Arguments(root, renamed, credentials, files)


def is_credential(name: str) -> bool:
    return name.lower().replace("_", "").replace("-", "") in _CREDENTIALS


def portable_name(name: str, kind: Kind, taken: Container[str]) -> str:
    """The nearest free name that every vendor takes."""
    free = unused_name(name, taken)
    for target in _targets():
        found = objection(free, kind, target)
        if found and (found.status == "refused" or kind == "tool"):
            free = allowed_name(free, kind, target, taken)
    return free


@cache
def _targets() -> list[Target]:
    return [load_target(name) for name in target_names()]


def _optional_files(flat: Node, schemas: Schemas) -> list[str]:
    """The fields that are files. Raises `Unusable` if a call is of no use without a file."""
    fields = flat.get("properties", {})
    files = [name for name, field in fields.items() if _is_file(field, schemas)]
    is_needed = len(files) == len(fields) or not set(files).isdisjoint(flat.get("required", ()))
    if _is_file(flat, schemas) or (files and is_needed):
        raise Unusable(_TAKES_A_FILE)
    return files


def _is_file(node: Node, schemas: Schemas) -> bool:
    """Whether a value is raw bytes or a list of them, or else null."""
    flat = schemas.flat(node)
    branches = [b for b in children(flat, ("anyOf", "oneOf")) if types_of(b) != ["null"]]
    if len(branches) == 1:
        flat = schemas.flat(branches[0])
    if isinstance(flat.get("items"), dict):
        flat = schemas.flat(flat["items"])
    media_type = flat.get("contentMediaType", "text/plain")
    is_text = media_type.startswith("text/") or "json" in media_type or "contentEncoding" in flat
    return not is_text or flat.get("format") == "binary"


def _can_spread(body: Node, required: bool | None) -> bool:
    return (
        "properties" in body
        and "object" in types_of(body)
        and body.keys() & CONSTRAINTS <= _SPREADABLE
        and set(body.get("required", ())) <= body["properties"].keys()
        # Its required fields are needed only if it is sent at all.
        and not (required is False and body.get("required"))
    )


def _with_unique_names(arguments: list[_Argument]) -> dict[str, _Argument]:
    """Name each so that every vendor takes it. The second of a name gets its place as a prefix."""
    taken = {each.name for each in arguments}
    by_name: dict[str, _Argument] = {}
    for each in arguments:
        name = each.name
        if name in by_name:
            name = portable_name(f"{each.place}_{name}", "argument", taken)
        elif (allowed := portable_name(name, "argument", ())) != name:
            name = portable_name(allowed, "argument", taken)
        taken.add(name)
        by_name[name] = each
    return by_name
