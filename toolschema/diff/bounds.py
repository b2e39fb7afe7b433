"""Changes to the range of a number, or to the size of a string, an array or an object."""

import math
from collections.abc import Iterator

from toolschema.diff.cases import Case
from toolschema.diff.change import ABSENT
from toolschema.diff.pair import Difference, Place, View, verb
from toolschema.schema.node import is_never
from toolschema.values import Json

_LOWER, _UPPER = 1, -1
_RANGE = {_LOWER: ("minimum", "exclusiveMinimum"), _UPPER: ("maximum", "exclusiveMaximum")}
_SIZES = {"string": "Length", "array": "Items", "object": "Properties"}


def span(case: Case) -> tuple[float, float]:
    """Give the least and the greatest number or size. For a fraction, they may be excluded."""
    return _tightness(case, _LOWER)[0], -_tightness(case, _UPPER)[0]


def bound_differences(old: Case, new: Case, view: View) -> Iterator[Difference]:
    """Compare the lower and the upper bound of two cases."""
    for end in (_LOWER, _UPPER):
        before, after = _tightness(old, end), _tightness(new, end)
        was, now = _written(old, end), _written(new, end)
        # What `required` implies for an object's size is reported there.
        if before == after or (old.kind == "object" and was == now):
            continue
        keyword, *others = {**now, **was} or _keywords(new, end)
        values: tuple[Json, Json]
        if was == now:  # a tuple's length
            subject, values = "greatest length", (_finite(-before[0]), _finite(-after[0]))
        elif others:
            subject = "lower bound" if end == _LOWER else "upper bound"
            values = was or ABSENT, now or ABSENT
        else:
            subject, values = f"`{keyword}`", (was.get(keyword, ABSENT), now.get(keyword, ABSENT))
        place = Place(new.node.path_of(keyword))
        yield Difference(view.kind(after > before), f"{subject} {verb(*values)}", place, *values)


def _keywords(case: Case, end: int) -> tuple[str, ...]:
    if case.kind in _SIZES:
        return (("min" if end == _LOWER else "max") + _SIZES[case.kind],)
    return _RANGE[end]


def _written(case: Case, end: int) -> dict[str, Json]:
    return {keyword: case.node[keyword] for keyword in _keywords(case, end) if keyword in case.node}


def _tightness(case: Case, end: int) -> tuple[float, bool]:
    """Give a bound and whether it is exclusive, signed so that the greater allows less."""
    bounds = [(end * v, k.startswith("exclusive")) for k, v in _written(case, end).items()]
    if case.kind == "integer":
        bounds = [(math.floor(v) + 1 if is_out else math.ceil(v), False) for v, is_out in bounds]
    elif case.kind == "number":
        bounds = [(v, is_out or v == int(v)) for v, is_out in bounds]
    elif end == _LOWER:
        bounds.append((len(case.node.get("required", ())) if case.kind == "object" else 0, False))
    elif case.kind == "array" and is_never(case.node.get("items", True)):
        bounds.append((-len(case.node.get("prefixItems", ())), False))
    return max(bounds, default=(-math.inf, False))


def _finite(size: float) -> Json:
    return size if math.isfinite(size) else ABSENT
