"""Reads an operation's parameters, body and responses, as OpenAPI 3 or Swagger 2 writes them."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from toolschema.importers.openapi.document import ApiDocument, Unusable, member, members, text_of
from toolschema.importers.openapi.operations import Operation
from toolschema.schema.references import Located
from toolschema.values import Json
from toolschema.wording import join_code, short_json

_PLACES = ("path", "query", "header", "cookie")
_SWAGGER_PLACES = ("path", "query", "header", "formData", "body")
# The keys of a Swagger parameter that are not keywords of its schema.
_NOT_KEYWORDS = ("name", "in", "required", "description", "allowEmptyValue")
# From the best for a tool to the worst. Any other media type is a file.
_MEDIA_TYPES = (
    r"application/json",
    r"(?!application/json-patch).*json",
    r"\*/\*|.*x-www-form-urlencoded",
    r"multipart/.*",
    r".*json|.*yaml|.*xml",
    r"text/.*",
)
_ANY_TEXT = {"type": "string"}


class Input(NamedTuple):
    """A parameter, or the body."""

    name: str
    place: str  # what OpenAPI calls `in`, or "body"
    schema: Located
    required: bool | None
    annotations: dict[str, Json]  # the keywords that it adds to its schema, such as `description`


def read_inputs(operation: Operation, api: ApiDocument) -> list[Input]:
    """The parameters, those in the path first, and then the body. Raises `Unusable`.

    HTTP gives the body of a GET no meaning, so its place is "ignored".
    """
    found = {}
    for name in re.findall(r"\{([^{}]+)\}", operation.path):  # in case one is not declared
        schema = Located(_ANY_TEXT, (*operation.written.path, "path", name))
        found["path", name] = Input(name, "path", schema, True, {})
    found |= {(each.place, each.name): each for each in _parameters(operation, api)}
    inputs = [
        each for place in (*_PLACES, "body") for each in found.values() if each.place == place
    ]
    if form := [each for each in found.values() if each.place == "formData"]:
        inputs.append(_form_body(form, operation))
    body = member(operation.written, "requestBody")
    if operation.method in ("get", "head"):
        has_body = body.value is not None or any(each.place == "body" for each in inputs)
        inputs = [each for each in inputs if each.place != "body"]
        if has_body:
            inputs.append(Input("body", "ignored", body, False, {}))
    elif body.value is not None:
        body = api.follow(body, "`requestBody`")
        if body_schema := _content_schema(body, api):
            required = body.value.get("required")
            inputs.append(Input("body", "body", body_schema, required, _annotations(body.value)))
    return inputs


def read_results(operation: Operation, api: ApiDocument) -> list[Located]:
    """The schema of each success response that is JSON. Raises `Unusable`."""
    responses = member(operation.written, "responses")
    schemas: list[Located] = []
    other_types: list[str] = []
    for status, written in api.merged(responses, "`responses`").items() if responses.value else ():
        if not status.startswith("2") or written.value is None:
            continue
        response = api.follow(written, "a response")
        content = members(member(response, "content"))
        if media_types := [name for name in content if re.search(r"json\b|\*/\*", name)]:
            response = api.follow(content[min(media_types, key=_rank)], "a media type")
        else:
            other_types += content
        schema = member(response, "schema")
        if member(schema, "type").value == "file":  # as Swagger writes it
            other_types.append("a file")
        elif schema.value is not None:
            schemas.append(schema)
    if other_types and not schemas:
        raise Unusable(f"it is {other_types[0]}, and not JSON")
    return schemas


def _parameters(operation: Operation, api: ApiDocument) -> Iterator[Input]:
    places = _SWAGGER_PLACES if api.is_swagger else _PLACES
    for listed in (operation.path_item.get("parameters"), member(operation.written, "parameters")):
        if not listed or not listed.value:
            continue
        if not isinstance(listed.value, list):
            raise Unusable(f"`parameters` must be a list, not {short_json(listed.value)}")
        for index, written in enumerate(listed.value):
            parameter = api.follow(Located(written, (*listed.path, index)), "a parameter")
            name, place = text_of(parameter.value, "name"), text_of(parameter.value, "in")
            if not name or place not in places:
                raise Unusable(f"a parameter needs a `name`, and `in` {join_code(places, 'or')}")
            required = parameter.value.get("required")
            yield Input(
                "body" if place == "body" else name,
                place,
                _parameter_schema(parameter, api),
                required if place == "body" else place == "path" or required is True,
                _annotations(parameter.value),
            )


def _parameter_schema(parameter: Located, api: ApiDocument) -> Located:
    if "schema" in parameter.value and parameter.value["in"] != "formData":
        return member(parameter, "schema")
    if api.is_swagger:
        keywords = {key: v for key, v in parameter.value.items() if key not in _NOT_KEYWORDS}
        if keywords.get("type") == "file":
            keywords |= {"type": "string", "format": "binary"}
        return Located(keywords, parameter.path)
    return _content_schema(parameter, api) or Located(_ANY_TEXT, parameter.path)


def _annotations(written: dict[str, Json]) -> dict[str, Json]:
    annotations: dict[str, Json] = {}
    if description := text_of(written, "description"):
        annotations["description"] = description
    if written.get("example") is not None:
        annotations["examples"] = [written["example"]]
    if written.get("deprecated") is True:
        annotations["deprecated"] = True
    return annotations


def _form_body(fields: list[Input], operation: Operation) -> Input:
    """Swagger's form parameters as the one body that OpenAPI 3 makes of them."""
    schema = {
        "type": "object",
        "properties": {each.name: each.schema.value | each.annotations for each in fields},
        "required": [each.name for each in fields if each.required],
    }
    return Input("body", "body", Located(schema, (*operation.written.path, "formData")), True, {})


def _content_schema(holder: Located, api: ApiDocument) -> Located | None:
    """The schema of the media type that suits a tool best, if there is any `content`."""
    content = members(member(holder, "content"))
    if not content:
        return None
    media_type = min(content, key=_rank)
    if _rank(media_type) == len(_MEDIA_TYPES):
        raise Unusable(f"it takes a file ({media_type}), which a model cannot send")
    media = content[media_type]
    schema = member(api.follow(media, "a media type") if media.value else media, "schema")
    if schema.value is None:
        return Located(_ANY_TEXT if media_type.startswith("text/") else {}, schema.path)
    return schema


def _rank(media_type: str) -> int:
    essence = media_type.partition(";")[0].strip().lower()
    ranks = (rank for rank, pattern in enumerate(_MEDIA_TYPES) if re.fullmatch(pattern, essence))
    return next(ranks, len(_MEDIA_TYPES))
