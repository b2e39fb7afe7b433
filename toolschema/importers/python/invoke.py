"""Calling the function behind a tool, with its arguments as their annotated types."""

import inspect
import json
from collections.abc import Callable, Hashable, Mapping
from contextlib import suppress
from inspect import Parameter
from typing import Any

from pydantic import BaseModel, TypeAdapter, ValidationError
from pydantic.fields import FieldInfo

from toolschema.calls.call import Call, InvalidCall
from toolschema.errors import UsageError
from toolschema.importers.python.worker.annotations import signature_of
from toolschema.importers.python.worker.listing import Listing, ReadError
from toolschema.importers.python.worker.plain import json_schema_of, model_parameters, stand_in
from toolschema.schema.validate import Violation
from toolschema.spec.model import Tool

_MAX_CAUSES = 5
_OWN_DEFAULT = object()  # marks an argument that is left for the function's default to fill


class Invoker:
    """Runs the calls to one function, or builds one pydantic model from them."""

    def __init__(self, function: Callable[..., Any], tool: Tool) -> None:
        """Raises `UsageError` if the tool's parameters differ from the function's."""
        self._function = function
        self._is_model = inspect.isclass(function) and issubclass(function, BaseModel)
        self._hidden: set[str] = set()  # the parameters that a framework supplies
        source: Any = function
        if not self._is_model:
            source = _stand_in_for(function, tool)
            self._hidden = {*signature_of(function).parameters} - {*signature_of(source).parameters}
        self._adapter = TypeAdapter[Any](source)

    def invoke(self, call: Call, supplied: Mapping[str, object]) -> Any:
        """Give what the function gives. Raises `InvalidCall` if its types refuse the arguments."""
        # Through `**kwargs`, a model could otherwise set a parameter that it was never shown.
        if hidden := sorted(self._hidden.intersection(call.arguments)):
            raise _invalid(call, [Violation((name,), "is not a parameter") for name in hidden])
        try:
            # From JSON, so that a strict model takes a date or a tuple in its JSON form.
            typed = self._adapter.validate_json(json.dumps(call.arguments))
        except ValidationError as error:
            causes = [Violation(e["loc"], f"is refused: {e['msg']}") for e in error.errors()]
            raise _invalid(call, causes) from error
        if self._is_model:
            return typed
        given = {name: value for name, value in typed.items() if value is not _OWN_DEFAULT}
        return self._function(**{**given, **supplied})


def _stand_in_for(function: Callable[..., Any], tool: Tool) -> Any:
    """Give a function with the parameters that the model is shown, for pydantic to validate."""
    with suppress(ReadError):
        shown = model_parameters(inspect.unwrap(function), signature_of(function), Listing())
        names = json_schema_of(stand_in(shown), tool.name).get("properties", {}).keys()
        if names == tool.parameters.root.written.get("properties", {}).keys():
            return stand_in([_with_uncopied_default(parameter) for parameter in shown])
    # A framework may inject a dependency, or make a pydantic model's fields the parameters.
    raise UsageError(f"a framework changes the parameters of `{tool.name}`; call it through that")


def _with_uncopied_default(parameter: Parameter) -> Parameter:
    """Keep pydantic from copying a mutable default, which the function may mean to share."""
    default = parameter.default
    if isinstance(default, Hashable | FieldInfo):
        return parameter
    return parameter.replace(default=_OWN_DEFAULT)


def _invalid(call: Call, violations: list[Violation]) -> InvalidCall:
    causes = "; ".join(each.sentence("the input") for each in violations[:_MAX_CAUSES])
    message = f"Invalid arguments for `{call.name}`: {causes.removesuffix('.')}."
    error = InvalidCall(message, call.name, call.arguments, call.id)
    error.decoded = call
    return error
