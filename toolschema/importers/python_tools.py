"""Tools from pydantic models and typed functions."""

import inspect
import math
import re
from collections.abc import Callable
from typing import Any

from pydantic import BaseModel, TypeAdapter
from pydantic.json_schema import GenerateJsonSchema
from pydantic_core import core_schema

from toolschema.errors import InputError
from toolschema.importers.docstrings import read_docstring
from toolschema.importers.plain_schema import put_in_reading_order
from toolschema.schema.normalise import normalise
from toolschema.values import Json


class _Generator(GenerateJsonSchema):
    # A default that JSON cannot hold is left out. Its parameter is still optional.
    ignored_warning_kinds = {"skipped-choice", "non-serializable-default"}  # noqa: RUF012

    def default_schema(self, schema: core_schema.WithDefaultSchema) -> dict[str, Any]:
        default = schema.get("default")
        if isinstance(default, float) and not math.isfinite(default):
            return self.generate_inner(schema["schema"])
        return super().default_schema(schema)

    def model_schema(self, schema: core_schema.ModelSchema) -> dict[str, Any]:
        """A docstring knows a field by its name, and the schema by its alias."""
        generated, model = super().model_schema(schema), schema["cls"]
        _, described = read_docstring(model.__doc__)
        aliases = {name: field.alias for name, field in model.model_fields.items() if field.alias}
        _describe(generated, {aliases.get(name, name): text for name, text in described.items()})
        return generated


def tools_of(source: object, label: str = "<data>") -> list[Json]:
    """The tools for one model or function, or a list of them. Mappings in it pass unchanged."""
    members = source if isinstance(source, list | tuple) else [source]
    return [member if isinstance(member, dict) else _tool(member, label) for member in members]


def _tool(source: Any, label: str) -> Json:
    is_model = isinstance(source, type) and issubclass(source, BaseModel)
    if not is_model:
        source = _function(source, label)
    try:
        schema = TypeAdapter(source).json_schema(schema_generator=_Generator)
    except Exception as error:  # evaluating annotations runs the user's code
        raise InputError(f"`{source.__name__}` {_why_no_schema(error)}", label) from error
    # `getdoc` would give a model without a docstring that of BaseModel.
    description, described = read_docstring(source.__doc__ if is_model else inspect.getdoc(source))
    if "$ref" in schema:  # a recursive model
        schema |= schema["$defs"][schema.pop("$ref").rpartition("/")[2]]
    written = schema.pop("description", None)
    if written and written != inspect.cleandoc(source.__doc__ or ""):
        description = written  # from the model's config
    _describe(schema, described)
    for definition in schema.get("$defs", {}).values():
        if "properties" in definition and "description" in definition:
            summary, described = read_docstring(definition.pop("description"))
            definition |= {"description": summary} if summary else {}
            _describe(definition, described)
    for node in normalise(schema).nodes:
        if isinstance(node.source, dict):
            put_in_reading_order(node.source)
    about = {"description": description} if description else {}
    return {"name": source.__name__, **about, "parameters": schema}


def _function(source: Any, label: str) -> Callable[..., object]:
    """The function itself, from under any decorator such as `functools.cache`."""
    function: Callable[..., object] = inspect.unwrap(source, stop=_is_function)
    if not _is_function(function):
        what = f"the class `{source.__name__}`" if isinstance(source, type) else None
        what = what or f"a value of type {type(source).__name__}"
        raise InputError(f"{what} is neither a pydantic model nor a function", label)
    for index, (name, parameter) in enumerate(inspect.signature(function).parameters.items()):
        if parameter.kind in (parameter.POSITIONAL_ONLY, parameter.VAR_POSITIONAL):
            cause = f"takes `{name}` only by position, and a tool's arguments have names"
            raise InputError(f"`{function.__name__}` {cause}", label)
        if index == 0 and name == "self":
            cause = "takes `self`; give the method of an instance, not of its class"
            raise InputError(f"`{function.__name__}` {cause}", label)
    return function


def _is_function(source: object) -> bool:
    return inspect.isfunction(source) or inspect.ismethod(source)


def _why_no_schema(error: Exception) -> str:
    # Pydantic goes on with advice for those who validate, and a link.
    first_sentence = re.split(r"\n|\. ", str(error).strip(), maxsplit=1)[0]
    return f"has a type with no JSON Schema: {first_sentence}"


def _describe(schema: Json, described: dict[str, str]) -> None:
    for name, member in schema.get("properties", {}).items():
        if name in described:
            member.setdefault("description", described[name])
