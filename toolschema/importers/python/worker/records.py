"""A found tool as plain data, with all that toolschema needs to know of its code."""

import ast
import dataclasses
import inspect
import os
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, TypedDict, get_origin, is_typeddict

from .annotations import evaluate, nested_types, signature_of
from .listing import FoundTool, user_file
from .provenance import reads_environment, trace, written_defaults

_SHORTEST_TELLING_VALUE = 8  # a shorter value turns up inside other text by chance


class Record(TypedDict):
    entry: dict[str, Any]
    docstring: str | None
    file: str | None  # of the user's function or class that defines the tool
    function: str | None
    aliases: dict[str, str]  # by the field's name in Python
    from_environment: list[str]  # the parameters and fields whose default reads the environment
    environment_values: list[str]  # the strings in it that hold a variable's value


def to_record(tool: FoundTool) -> Record:
    code = inspect.unwrap(tool.code)
    record = Record(
        entry=tool.entry,
        docstring=tool.docstring,
        file=user_file(inspect.getmodule(code)),
        function=getattr(code, "__qualname__", None),
        aliases={},
        from_environment=[],
        environment_values=[],
    )
    literals: set[object] = set()
    for owner in _with_their_types([code, tool.arguments_model]):
        fields = getattr(owner, "model_fields", {})
        record["aliases"] |= {name: field.alias for name, field in fields.items() if field.alias}
        for name, default in written_defaults(owner):
            traced = trace(default)
            if any(map(reads_environment, traced)):
                record["from_environment"] += [name, record["aliases"].get(name, name)]
            literals |= {node.value for node, _ in traced if isinstance(node, ast.Constant)}
    # For the ways from the environment that `trace` cannot follow. A literal only looks alike.
    variables = set(os.environ.values()) - {""}
    telling = [value for value in variables if len(value) >= _SHORTEST_TELLING_VALUE]
    record["environment_values"] = [
        text
        for text in set(strings_in(tool.entry)) - literals
        if text in variables or any(value in text for value in telling)
    ]
    return record


def strings_in(value: Any) -> Iterator[str]:
    """Each string in a JSON value, apart from keys."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for member in value.values() if isinstance(value, dict) else value:
            yield from strings_in(member)


def _with_their_types(roots: list[Any]) -> list[Any]:
    """The functions and classes in `roots`, and each class with fields that they reach."""
    owners = [root for root in roots if inspect.isroutine(root) or isinstance(root, type)]
    for owner in owners:  # the list grows as it is read
        used = list(getattr(owner, "__bases__", ()))
        for annotation in _annotations(owner):
            with suppress(Exception):  # a type that cannot be evaluated is in no schema
                used += nested_types(evaluate(annotation, owner))
        for part in used:
            kind = get_origin(part) or part
            if _has_fields(kind) and user_file(inspect.getmodule(kind)) and kind not in owners:
                owners.append(kind)
    return owners


def _annotations(owner: Any) -> list[Any]:
    if hasattr(owner, "model_fields"):
        return [field.annotation for field in owner.model_fields.values()]
    if isinstance(owner, type):
        return list(inspect.get_annotations(owner).values())
    signature = signature_of(owner)
    parameters = signature.parameters.values()
    return [signature.return_annotation, *(parameter.annotation for parameter in parameters)]


def _has_fields(kind: Any) -> bool:
    return isinstance(kind, type) and (
        hasattr(kind, "model_fields") or dataclasses.is_dataclass(kind) or is_typeddict(kind)
    )
