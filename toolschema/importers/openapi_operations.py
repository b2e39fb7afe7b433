"""The operations of an OpenAPI document, as it writes them. No `$ref` is ever fetched."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from toolschema.errors import UsageError
from toolschema.schema.references import Located, Resolver
from toolschema.values import Json
from toolschema.wording import did_you_mean, join_code, short_json

_METHODS = ("get", "put", "post", "delete", "options", "head", "patch", "trace")
_PLACES = ("path", "query", "header", "cookie")


class Unusable(Exception):
    """Why an operation cannot be a tool."""


class Input(NamedTuple):
    """A parameter, or the body."""

    name: str
    place: str  # what OpenAPI calls `in`, or "body"
    schema: Json
    required: bool | None
    description: str


@dataclass(eq=False)
class Operation:
    method: str
    path: str
    written: dict[str, Json]
    path_item: dict[str, Json]

    @property
    def request(self) -> str:
        return f"{self.method.upper()} {self.path}"

    @property
    def id(self) -> str:
        return text_of(self.written, "operationId")

    @property
    def tags(self) -> list[str]:
        tags = self.written.get("tags")
        return [str(tag) for tag in tags] if isinstance(tags, list) else []


def text_of(holder: dict[str, Json], key: str) -> str:
    value = holder.get(key)
    return "" if value is None or isinstance(value, dict | list) else str(value).strip()


def members(holder: dict[str, Json], key: str) -> dict[str, Json]:
    value = holder.get(key)
    return value if isinstance(value, dict) else {}


def follow(value: Json, api: dict[str, Json], what: str) -> dict[str, Json]:
    """An object, or the one that its `$ref` leads to. What stands beside a `$ref` wins."""
    resolver, beside, seen = Resolver(Located(api, ()), None, None), dict[str, Json](), set()
    while isinstance(value, dict) and isinstance(ref := value.get("$ref"), str):
        if not ref.startswith("#"):
            raise Unusable(f"`{ref}` is outside this file, and is not fetched")
        found = resolver.lookup(ref)
        if not isinstance(found, Located) or ref in seen:
            raise Unusable(f"`{ref}` points at nothing")
        seen.add(ref)
        beside, value = value | beside, found.value
    if not isinstance(value, dict):
        raise Unusable(f"{what} must be a mapping, not {short_json(value)}")
    return value | beside


def find_operations(api: dict[str, Json]) -> tuple[list[Operation], list[tuple[str, str]]]:
    """The operations, and each thing that holds none that can be read, with the reason."""
    operations, unread = [], []
    for path, written in members(api, "paths").items():
        if path.startswith("x-"):
            continue
        try:
            item = follow(written, api, "a path")
        except Unusable as reason:
            unread.append((path, str(reason)))
            continue
        for method, operation in item.items():
            if method in _METHODS and isinstance(operation, dict):
                operations.append(Operation(method, path, operation, item))
            elif method in _METHODS:
                unread.append((f"{method.upper()} {path}", "an operation must be a mapping"))
    unread += [(name, "it is a webhook, which the API calls") for name in members(api, "webhooks")]
    return operations, unread


def select(
    operations: list[Operation], tags: Collection[str], ids: Collection[str]
) -> list[Operation]:
    """Those with any of `tags` or `ids`, in the document's order."""
    known_tags = dict.fromkeys(tag for operation in operations for tag in operation.tags)
    known_ids = dict.fromkeys(operation.id for operation in operations if operation.id)
    for kind, wanted, known in (("tag", tags, known_tags), ("id", ids, known_ids)):
        for name in wanted:
            if name not in known:
                choices = f"; there are {join_code(known, most=10)}" if known else ""
                hint = did_you_mean(name, known) or choices
                raise UsageError(f"no operation has the {kind} `{name}`{hint}")
    return [each for each in operations if each.id in ids or not set(each.tags).isdisjoint(tags)]


def read_inputs(operation: Operation, api: dict[str, Json]) -> list[Input]:
    """The parameters, those of the path first, and then the body."""
    found = {
        ("path", name): Input(name, "path", {"type": "string"}, True, "")
        for name in re.findall(r"\{([^{}]+)\}", operation.path)
    }
    found |= {(each.place, each.name): each for each in _parameters(operation, api)}
    inputs = sorted(found.values(), key=lambda each: _PLACES.index(each.place))
    if operation.written.get("requestBody") is not None:
        body = follow(operation.written["requestBody"], api, "`requestBody`")
        if schema := _content_schema(body):
            description = text_of(body, "description")
            inputs.append(Input("body", "body", schema[0], body.get("required"), description))
    return inputs


def _parameters(operation: Operation, api: dict[str, Json]) -> Iterator[Input]:
    for holder in (operation.path_item, operation.written):
        listed = holder.get("parameters") or []
        if not isinstance(listed, list):
            raise Unusable(f"`parameters` must be a list, not {short_json(listed)}")
        for written in listed:
            parameter = follow(written, api, "a parameter")
            name, place = text_of(parameter, "name"), text_of(parameter, "in")
            if not name or place not in _PLACES:
                raise Unusable(f"a parameter needs a `name`, and `in` {join_code(_PLACES, 'or')}")
            schemas = [parameter["schema"]] if "schema" in parameter else _content_schema(parameter)
            schema = schemas[0] if schemas else {"type": "string"}
            description = text_of(parameter, "description")
            if isinstance(schema, dict):
                schema = schema | {
                    k: parameter[k] for k in ("example", "deprecated") if parameter.get(k)
                }
            required = place == "path" or parameter.get("required") is True
            yield Input(name, place, schema, required, description)


def _content_schema(holder: dict[str, Json]) -> list[Json]:
    """The schema of the media type that suits a tool best, if there is any `content`."""
    content = members(holder, "content")
    if not content:
        return []
    media_type = min(content, key=_preference)
    schema = members(content, media_type).get("schema")
    if schema is None and media_type.startswith("text/"):
        return [{"type": "string"}]
    if _preference(media_type) == len(_MEDIA_TYPES):
        raise Unusable(f"it takes a file ({media_type}), which a model cannot send")
    return [{} if schema is None else schema]


_MEDIA_TYPES = ("json", "*/*", "x-www-form-urlencoded", "multipart/", "yaml", "xml", "text/")


def _preference(media_type: str) -> int:
    essence = media_type.partition(";")[0].strip().lower()
    for rank, mark in enumerate(_MEDIA_TYPES):
        if essence.startswith(mark) or essence.endswith(mark):
            return rank
    return len(_MEDIA_TYPES)
