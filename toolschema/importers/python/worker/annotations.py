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
                imported |= _define(str(error.name), module)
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


def _define(name: str, module: ModuleType | None) -> dict[str, Any]:
    """Run the statements under `if TYPE_CHECKING:` that `name` needs, outside the module."""
    statements = [
        statement
        for block in syntax_tree(module).body
        if isinstance(block, ast.If) and "TYPE_CHECKING" in ast.unparse(block.test)
        for statement in block.body
    ]
    wanted, needed = {name}, []
    for statement in reversed(statements):
        if not wanted.isdisjoint(_bound_names(statement)):
            needed.append(statement)
            wanted |= {node.id for node in ast.walk(statement) if isinstance(node, ast.Name)}
    scope = dict(vars(module)) if module else {}
    for statement in reversed(needed):
        with suppress(Exception):  # a package may be installed only for type checks
            exec(ast.unparse(statement), scope)
    return {name: scope[name]} if name in scope else {}


def _bound_names(statement: ast.stmt) -> Iterator[str]:
    """The names that an import or a type alias defines."""
    for node in ast.walk(statement):
        if isinstance(node, ast.alias):
            yield node.asname or node.name.partition(".")[0]
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            yield node.id
