"""Traces a default through the source code, to tell whether the environment supplies it."""

import ast
import inspect
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from importlib.util import resolve_name
from sys import modules
from types import FunctionType, ModuleType
from typing import Any

from .annotations import syntax_tree
from .listing import user_file

# A file is a part of the environment too: containers get their secrets in one.
_ENVIRONMENT_READERS = frozenset(
    {"environ", "environb", "getenv", "getenvb", "expandvars", "open", "read_text", "read_bytes"}
)
# They read `.env` files and secret stores, whose values need not pass through `os.environ`.
_SETTINGS_MODULES = (
    r"(decouple|django\.conf|dotenv|dynaconf|environs?|keyring|pydantic_settings|starlette\.config)"
    r"(\.|$)"
)

Expression = tuple[ast.AST, ModuleType | None]  # with the module whose names it uses


def written_defaults(owner: Any) -> Iterator[tuple[str, Expression]]:
    """The expression of each default that a function or a class has in its source."""
    module = inspect.getmodule(owner)
    for node in _bindings(module).get(getattr(owner, "__name__", ""), ()):
        if isinstance(node, ast.ClassDef):
            for statement in node.body:
                for name, value in _assignments(statement):
                    yield name, (value, module)
        elif isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
            by_position = [*node.args.posonlyargs, *node.args.args]
            pairs = [
                *zip(reversed(by_position), reversed(node.args.defaults), strict=False),
                *zip(node.args.kwonlyargs, node.args.kw_defaults, strict=True),
            ]
            yield from ((argument.arg, (value, module)) for argument, value in pairs if value)


def trace(start: Expression) -> list[Expression]:
    """Each node of an expression, and of the constants and helper functions that it uses."""
    traced: dict[ast.AST, ModuleType | None] = {}
    pending = [start]
    while pending:
        node, module = pending.pop()
        if node not in traced:
            traced[node] = module
            pending += ((child, module) for child in ast.iter_child_nodes(node))
            pending += _definitions(node, module)
    return list(traced.items())


def reads_environment(expression: Expression) -> bool:
    """Whether this very node names `os.environ`, a way to read a file, or a settings library."""
    node, module = expression
    if getattr(node, "id", getattr(node, "attr", None)) in _ENVIRONMENT_READERS:
        return True
    value = _value_of(node, module)
    kind = type(value)  # `isinstance` would wake a lazy settings object
    if issubclass(kind, ModuleType):
        homes = [value.__name__]
    elif kind is FunctionType:
        homes = [value.__module__]
    else:
        homes = [base.__module__ for base in (value if issubclass(kind, type) else kind).__mro__]
    return any(re.match(_SETTINGS_MODULES, str(home)) for home in homes)


def _definitions(node: ast.AST, module: ModuleType | None) -> list[Expression]:
    """What gives a name or an attribute its value."""
    if isinstance(node, ast.Name):
        return _module_level(node.id, module)
    if not isinstance(node, ast.Attribute):
        return []
    holder = _value_of(node.value, module)
    if issubclass(type(holder), ModuleType):
        return _module_level(node.attr, holder)
    owner = holder if issubclass(type(holder), type) else type(holder)
    return [value for name, value in written_defaults(owner) if name == node.attr]


def _module_level(name: str, module: ModuleType | None, hops: int = 10) -> list[Expression]:
    """What the module binds to `name`. `hops` ends a cycle of imports."""
    found: list[Expression] = []
    if module is None or name not in vars(module) or not hops:
        return found
    for node in _bindings(module).get(name, ()):
        if isinstance(node, ast.ImportFrom):
            source = resolve_name("." * node.level + (node.module or ""), module.__package__)
            original = next(a.name for a in node.names if (a.asname or a.name) == name)
            found += _module_level(original, modules.get(source), hops - 1)
        elif not isinstance(node, ast.ClassDef):  # of a class, only the attribute in use counts
            found.append((node, module))
    return found


def _value_of(node: ast.AST, module: ModuleType | None) -> Any:
    """The object that a dotted name stands for, found without running any code."""
    if isinstance(node, ast.Name) and module:
        return vars(module).get(node.id)
    if isinstance(node, ast.Attribute):
        return inspect.getattr_static(_value_of(node.value, module), node.attr, None)
    return None


@lru_cache(maxsize=64)
def _bindings(module: ModuleType | None) -> dict[str, list[ast.AST]]:
    """By name: each function, class, import and assigned value in one of the user's modules."""
    found: dict[str, list[ast.AST]] = defaultdict(list)
    if not user_file(module):
        return found
    pending: list[tuple[ast.AST, bool]] = [(syntax_tree(module), True)]
    while pending:
        node, is_global = pending.pop()
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
            found[node.name].append(node)
            is_global = False
        elif is_global and isinstance(node, ast.ImportFrom):
            for alias in node.names:
                found[alias.asname or alias.name].append(node)
        elif is_global:
            for name, value in _assignments(node):
                found[name].append(value)
        pending += ((child, is_global) for child in ast.iter_child_nodes(node))
    return found


def _assignments(statement: ast.AST) -> list[tuple[str, ast.AST]]:
    if not isinstance(statement, ast.Assign | ast.AnnAssign) or statement.value is None:
        return []
    targets = statement.targets if isinstance(statement, ast.Assign) else [statement.target]
    return [(target.id, statement.value) for target in targets if isinstance(target, ast.Name)]
