"""Evaluates annotations, also where their names are imported only under `TYPE_CHECKING`."""

import ast
import inspect
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from types import ModuleType, SimpleNamespace
from typing import Any, get_args, get_type_hints


def signature_of(function: Any) -> inspect.Signature:
    """The signature of `function`, without failing on an annotation that cannot be evaluated."""
    if sys.version_info >= (3, 14):
        from annotationlib import Format

        return inspect.signature(function, annotation_format=Format.FORWARDREF)
    return inspect.signature(function)


def evaluate(annotation: Any, owner: Any) -> Any:
    """The type that an annotation of the function or class `owner` stands for.

    Raises `NameError` if it uses a name that cannot be imported.
    """
    module = inspect.getmodule(owner)
    namespace = getattr(inspect.unwrap(owner), "__globals__", vars(module) if module else {})
    holder = SimpleNamespace(__annotations__={"value": annotation})
    imported: dict[str, Any] = {}
    while True:
        try:
            return get_type_hints(holder, namespace, imported, include_extras=True)["value"]
        except NameError as error:
            if error.name not in imported:
                imported |= _run_import(str(error.name), module)
                if error.name in imported:
                    continue
            raise


def nested_types(annotation: Any) -> Iterator[Any]:
    """An annotation and all that stands in its brackets, `Annotated` metadata included."""
    yield annotation
    for argument in get_args(annotation):
        yield from nested_types(argument)


@lru_cache(maxsize=64)
def syntax_tree(module: ModuleType | None) -> ast.Module:
    """The parsed source of `module`, which is empty if there is no source."""
    try:
        return ast.parse(inspect.getsource(module) if module else "")
    except (OSError, TypeError, SyntaxError):
        return ast.parse("")


def _run_import(name: str, module: ModuleType | None) -> dict[str, Any]:
    """Run the statement under `if TYPE_CHECKING:` that imports `name`, outside the module."""
    scope = {"__package__": getattr(module, "__package__", None)}
    for block in syntax_tree(module).body:
        if isinstance(block, ast.If) and "TYPE_CHECKING" in ast.unparse(block.test):
            for statement in block.body:
                if name in _imported_names(statement):
                    with suppress(Exception):  # the package may be installed only for type checks
                        exec(ast.unparse(statement), scope)
    return {name: scope[name]} if name in scope else {}


def _imported_names(statement: ast.stmt) -> list[str]:
    if not isinstance(statement, ast.Import | ast.ImportFrom):
        return []
    return [alias.asname or alias.name.partition(".")[0] for alias in statement.names]
