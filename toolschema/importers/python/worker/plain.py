"""Reads a typed function or a pydantic model that belongs to no framework."""

import inspect
import math
import re
from contextlib import suppress
from inspect import Parameter
from types import UnionType
from typing import Annotated, Any, Union, get_args, get_origin

from pydantic import BaseModel, TypeAdapter
from pydantic.json_schema import GenerateJsonSchema
from pydantic_core import core_schema

from .annotations import evaluate, nested_types, signature_of
from .listing import FoundTool, Listing, ReadError

# The types of the parameters that a framework fills in, and the packages that define them.
_INJECTED_TYPE = r"\b(?:\w*Context(?:Wrapper)?|Injected\w+|ToolRuntime|RunnableConfig)\b"
_FRAMEWORK = r"(?:agents|fastmcp|google\.adk|langchain\w*|langgraph|mcp|pydantic_ai)\b"
_QUALIFIERS = ("Required", "NotRequired", "ReadOnly")  # of the keys of a `TypedDict`


class _Generator(GenerateJsonSchema):
    # A default that JSON cannot hold is left out. Its parameter is still optional.
    ignored_warning_kinds = {"skipped-choice", "non-serializable-default"}  # noqa: RUF012

    def default_schema(self, schema: core_schema.WithDefaultSchema) -> dict[str, Any]:
        default = schema.get("default")
        if isinstance(default, float) and not math.isfinite(default):
            return self.generate_inner(schema["schema"])
        return super().default_schema(schema)

    def model_schema(self, schema: core_schema.ModelSchema) -> dict[str, Any]:
        generated = super().model_schema(schema)
        for name, field in schema["cls"].model_fields.items():
            _describe_property(generated, field.alias or name, field.rebuild_annotation())
        return generated

    def dataclass_schema(self, schema: core_schema.DataclassSchema) -> dict[str, Any]:
        return _describe_fields(super().dataclass_schema(schema), schema["cls"])

    def typed_dict_schema(self, schema: core_schema.TypedDictSchema) -> dict[str, Any]:
        return _describe_fields(super().typed_dict_schema(schema), schema.get("cls"))

    def arguments_schema(self, schema: core_schema.ArgumentsSchema) -> dict[str, Any]:
        generated = super().arguments_schema(schema)
        # Pydantic describes `**options: Unpack[Options]` as if each keyword took an `Options`.
        if schema.get("var_kwargs_mode") == "unpacked-typed-dict":
            options = self.resolve_ref_schema(generated["additionalProperties"])
            generated["properties"] |= options["properties"]
            generated["additionalProperties"] = options.get("additionalProperties", False)
            if "required" in options:
                generated.setdefault("required", []).extend(options["required"])
        return generated


def read_model(model: type[BaseModel], listing: Listing) -> None:
    schema = json_schema_of(model, model.__name__)
    if "$ref" in schema:  # a recursive model
        schema |= schema["$defs"][schema.pop("$ref").rpartition("/")[2]]
    entry = {"name": model.__name__, "parameters": schema}
    # `getdoc` would give a model without a docstring that of BaseModel.
    docstring = model.__doc__ or ""
    description = schema.pop("description", None)
    if description and description != inspect.cleandoc(docstring):
        entry["description"] = description  # from the model's config
    listing.tools.append(FoundTool(entry, model, docstring=docstring))


def read_function(function: Any, listing: Listing) -> None:
    signature = signature_of(function)
    parameters = model_parameters(function, signature, listing)
    schema = json_schema_of(stand_in(parameters), function.__name__)
    for parameter in parameters:
        _describe_property(schema, parameter.name, parameter.annotation)
    entry = {"name": function.__name__, "parameters": schema}
    if returns := _returns(function, signature.return_annotation, listing):
        entry["returns"] = returns
    listing.tools.append(FoundTool(entry, function, docstring=inspect.getdoc(function) or ""))


def stand_in(parameters: list[Parameter]) -> Any:
    """A function for pydantic to read in place of a tool's. It returns its arguments by name."""

    def function(**arguments: Any) -> dict[str, Any]:
        return arguments

    function.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    function.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return function


def model_parameters(
    function: Any, signature: inspect.Signature, listing: Listing
) -> list[Parameter]:
    """The parameters that a model gives values for, with their annotations evaluated."""
    tool = f"`{function.__name__}`"
    parameters = []
    for index, (name, parameter) in enumerate(signature.parameters.items()):
        if index == 0 and name == "self":
            raise ReadError(
                f"{tool} takes `self`; give the method of an instance, not of its class"
            )
        written = Any if parameter.annotation is Parameter.empty else parameter.annotation
        try:
            annotation = evaluate(written, function)
            is_injected = any(map(_is_injected_type, nested_types(annotation)))
        except Exception as error:  # evaluating an annotation runs the user's code
            is_injected = isinstance(error, NameError) and bool(
                re.search(_INJECTED_TYPE, str(written))
            )
            if not is_injected:
                raise ReadError(f"{tool} {_why_no_schema(error)}") from error
        if is_injected:
            listing.notes.append(f"in {tool}, `{name}` is left out: a framework supplies it")
        elif parameter.kind in (Parameter.POSITIONAL_ONLY, Parameter.VAR_POSITIONAL):
            cause = f"takes `{name}` only by position, and a tool's arguments have names"
            raise ReadError(f"{tool} {cause}")
        else:
            parameters.append(parameter.replace(annotation=annotation))
    return parameters


def _is_injected_type(part: Any) -> bool:
    kind = get_origin(part) or part
    bases = (kind if isinstance(kind, type) else type(kind)).__mro__
    return any(
        re.fullmatch(_INJECTED_TYPE, base.__name__) and re.match(_FRAMEWORK, base.__module__)
        for base in bases
    )


def _returns(function: Any, written: Any, listing: Listing) -> dict[str, Any]:
    """The schema of the return type, which is empty if that says nothing."""
    if written is inspect.Signature.empty:
        return {}
    try:
        annotation = evaluate(written, function)
        adapter = TypeAdapter(annotation)
        schema = adapter.json_schema(mode="serialization", schema_generator=_Generator)
    except Exception:  # the tool is of use without it
        note = f"in `{function.__name__}`, the return type is left out: it has no JSON Schema"
        listing.notes.append(note)
        return {}
    _describe(schema, annotation)
    return {} if schema == {"type": "null"} else schema


def json_schema_of(source: Any, tool: str) -> dict[str, Any]:
    try:
        adapter = TypeAdapter(source)
        adapter.rebuild()  # its error names a type that is not defined
        return adapter.json_schema(schema_generator=_Generator)
    except Exception as error:  # building a schema runs the user's code
        raise ReadError(f"`{tool}` {_why_no_schema(error)}") from error


def _why_no_schema(error: Exception) -> str:
    # Pydantic goes on with advice for those who validate, and a link.
    first_sentence = re.split(r"\n|\. ", str(error).strip(), maxsplit=1)[0]
    return f"has a type with no JSON Schema: {first_sentence}"


def _describe_fields(schema: dict[str, Any], owner: Any) -> dict[str, Any]:
    """Describe the properties of a dataclass or a `TypedDict` by their annotations."""
    for base in getattr(owner, "__mro__", ()):
        with suppress(NameError):  # pydantic also knows the local names of a function
            for name, written in inspect.get_annotations(base).items():
                _describe_property(schema, name, evaluate(written, base))
    return schema


def _describe_property(schema: dict[str, Any], name: str, annotation: Any) -> None:
    _describe(schema.get("properties", {}).get(name, {}), annotation)


def _describe(schema: dict[str, Any], annotation: Any) -> None:
    """Describe a value by the string or `Doc` in its `Annotated`, unless `Field` has."""
    for metadata in getattr(annotation, "__metadata__", ()):
        text = getattr(metadata, "documentation", metadata)
        if isinstance(text, str):
            schema.setdefault("description", inspect.cleandoc(text))
    origin = get_origin(annotation)
    inner = [each for each in get_args(annotation) if each is not type(None)]
    is_optional = origin in (Union, UnionType) and len(inner) == 1
    if is_optional or getattr(origin, "_name", None) in _QUALIFIERS or origin is Annotated:
        _describe(schema, inner[0])
    elif origin not in (Union, UnionType) and len(inner) == 1:  # such as a list
        for branch in schema.get("anyOf", [schema]):
            _describe(branch.get("items", {}), inner[0])
