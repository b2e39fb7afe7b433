"""One scope of validation, such as a call, in which no schema judges the same value twice.

Without it, each level of a recursive union would multiply the work.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

from toolschema.values import Json

Result = TypeVar("Result")

# An entry holds the objects whose ids are in its key, so that those ids are not reused.
_results: ContextVar[dict[tuple[int, int, int], Json] | None] = ContextVar("results", default=None)


@contextmanager
def validation_scope() -> Iterator[None]:
    """Let `remembered` reuse results within this block, which must not change any value."""
    if _results.get() is not None:
        yield
        return
    token = _results.set({})
    try:
        yield
    finally:
        _results.reset(token)


def remembered(owner: object, schema: object, value: Json, work: Callable[[], Result]) -> Result:
    """Do `work` once in the current scope for this very `owner`, `schema` and `value`."""
    results = _results.get()
    if results is None:
        with validation_scope():
            return work()
    key = id(owner), id(schema), id(value)
    if key not in results:
        results[key] = work(), owner, schema, value
    result: Result = results[key][0]
    return result
