"""Validation by `jsonschema`, made safe for any schema, with its errors put in plain words."""

from collections.abc import Iterator
from contextvars import ContextVar
from fractions import Fraction
from itertools import islice
from typing import Any, NamedTuple

from jsonschema import Draft202012Validator, ValidationError, validators
from referencing import Registry

from toolschema.schema.describe import describe_constraint
from toolschema.schema.keywords import is_number
from toolschema.schema.kinds import as_types, kinds
from toolschema.schema.node import REF_PREFIX, ROOT_REF, Definitions, Keywords, children, is_never
from toolschema.schema.patterns import matches
from toolschema.values import Json, KeyPath, hash_key, json_type
from toolschema.wording import did_you_mean, short_json

_MOST_ERRORS = 20
_LONGEST_DEMAND = 400
Errors = Iterator[ValidationError]


class _Check(NamedTuple):
    definitions: Definitions
    # Each definition judges each value once, or nested unions would take exponential time.
    verdicts: dict[tuple[str, int], tuple[Json, bool]]


_check: ContextVar[_Check] = ContextVar("check")


def _ref(validator: Any, ref: str, value: Json, schema: Keywords) -> Errors:
    verdicts, key = _check.get().verdicts, (ref, id(value))
    if key not in verdicts:
        found = Draft202012Validator.VALIDATORS["$ref"](validator, ref, value, schema)
        errors = list(islice(found, _MOST_ERRORS))
        verdicts[key] = value, not errors
        yield from errors
    elif not verdicts[key][1]:
        yield ValidationError(f"must be a valid {ref.removeprefix(REF_PREFIX)}")


def _pattern(validator: Any, pattern: str, value: Json, schema: Keywords) -> Errors:
    if isinstance(value, str) and not matches(pattern, value):
        yield ValidationError("")


def _multiple_of(validator: Any, step: float, value: Json, schema: Keywords) -> Errors:
    # In binary floating point, 19.99 is no multiple of 0.01.
    if is_number(value) and Fraction(str(value)) % Fraction(str(step)):
        yield ValidationError("")


def _unique_items(validator: Any, wanted: bool, value: Json, schema: Keywords) -> Errors:
    if wanted and isinstance(value, list) and len(set(map(hash_key, value))) < len(value):
        yield ValidationError("")


def _required(validator: Any, names: list[str], value: Json, schema: Keywords) -> Errors:
    for name in names if isinstance(value, dict) else ():
        if name not in value:
            yield ValidationError("is required", path=[name])


def _pattern_properties(validator: Any, members: Keywords, value: Json, schema: Keywords) -> Errors:
    for name in value if isinstance(value, dict) else ():
        for pattern, member in members.items():
            if matches(pattern, name):
                yield from validator.descend(value[name], member, path=name)


def _additional_properties(validator: Any, rest: Json, value: Json, schema: Keywords) -> Errors:
    declared, patterns = schema.get("properties", {}), schema.get("patternProperties", ())
    for name in value if isinstance(value, dict) else ():
        if name in declared or any(matches(pattern, name) for pattern in patterns):
            continue
        if rest is False:
            yield ValidationError(f"is not a known key{did_you_mean(name, declared)}", path=[name])
        else:
            yield from validator.descend(value[name], rest, path=name)


def _property_names(validator: Any, names: Keywords, value: Json, schema: Keywords) -> Errors:
    for name in value if isinstance(value, dict) else ():
        if not _holds(validator, names, name):
            yield ValidationError("", path=[name])


def _unevaluated_properties(validator: Any, rest: Json, value: Json, schema: Keywords) -> Errors:
    """The stock one matches `patternProperties` with `re`, and with no time limit."""
    if not isinstance(value, dict):
        return
    named: Keywords = {"properties": {}, "patternProperties": {}}
    for part in _applying(validator, schema, value):
        if "additionalProperties" in part or (
            "unevaluatedProperties" in part and part is not schema
        ):
            return
        for keyword, members in named.items():
            members.update(part.get(keyword, {}))
    yield from _additional_properties(validator, rest, value, named)


def _applying(validator: Any, schema: Keywords, value: Keywords) -> Iterator[Keywords]:
    """`schema`, and each schema under it that has a say on the object `value` itself."""
    pending, seen = [schema], set()
    while pending:
        if id(part := pending.pop()) in seen:
            continue
        seen.add(id(part))
        yield part
        pending += part.get("allOf", ())
        pending += [s for s in children(part, ("anyOf", "oneOf")) if _holds(validator, s, value)]
        pending += [s for name, s in part.get("dependentSchemas", {}).items() if name in value]
        if "if" in part:
            is_met = _holds(validator, part["if"], value)
            pending += children(part, ("if", "then") if is_met else ("else",))
        if "$ref" in part:
            pending.append(_check.get().definitions[part["$ref"]])


def _holds(validator: Any, schema: Keywords, value: Json) -> bool:
    return next(validator.descend(value, schema), None) is None


_Validator = validators.extend(  # type: ignore[no-untyped-call]
    Draft202012Validator,
    {
        "$ref": _ref,
        "additionalProperties": _additional_properties,
        "multipleOf": _multiple_of,
        "pattern": _pattern,
        "patternProperties": _pattern_properties,
        "propertyNames": _property_names,
        "required": _required,
        "unevaluatedProperties": _unevaluated_properties,
        "uniqueItems": _unique_items,
    },
)


class FullValidator:
    def __init__(self, root: Keywords, definitions: Definitions) -> None:
        self._definitions = definitions
        named = {r.removeprefix(REF_PREFIX): s for r, s in definitions.items() if r != ROOT_REF}
        # An empty registry fetches nothing.
        self._validator = _Validator({**root, "$defs": named}, registry=Registry())

    def fits(self, schema: Keywords, value: Json) -> bool:
        return not self._errors(schema, value, 1)

    def complaints(self, schema: Keywords, value: Json) -> list[tuple[KeyPath, str]]:
        errors = self._errors(schema, value, _MOST_ERRORS)
        return list(dict.fromkeys(found for error in errors for found in self._explain(error)))

    def _errors(self, schema: Keywords, value: Json, most: int) -> list[ValidationError]:
        token = _check.set(_Check(self._definitions, {}))
        try:
            return list(islice(self._validator.descend(value, schema), most))
        finally:
            _check.reset(token)

    def _explain(self, error: Any) -> Iterator[tuple[KeyPath, str]]:
        path, keyword, schema = tuple(error.absolute_path), error.validator, error.schema
        if keyword in ("required", "additionalProperties", "unevaluatedProperties", "$ref"):
            yield path, error.message
        elif keyword == "propertyNames":
            wanted = self._wanted("allOf", {"allOf": [schema[keyword]]})
            yield path, f"is not an allowed key: a key must {wanted}"
        elif keyword is None or is_never(schema):
            yield path, "is not allowed"
        elif error.context and keyword in ("anyOf", "oneOf"):
            yield from self._explain_union(error)
        else:
            keyword = "contains" if keyword.endswith("Contains") else keyword
            yield path, self._complaint(keyword, schema, error.instance)

    def _explain_union(self, error: Any) -> Iterator[tuple[KeyPath, str]]:
        """Say what is wrong for the branch that the value was meant to fit, if one stands out."""
        path, value = tuple(error.absolute_path), error.instance
        allowed = kinds({"anyOf": error.validator_value}, self._definitions)
        if allowed and json_type(value) not in allowed:
            yield path, self._complaint("type", {"type": as_types(allowed)}, value)
            return
        by_branch: dict[int, list[Any]] = {}
        for cause in error.context:
            by_branch.setdefault(cause.relative_schema_path[0], []).append(cause)
        meant = [causes for causes in by_branch.values() if not any(map(_rules_out, causes))]
        if len(meant) == 1:
            for cause in meant[0]:
                yield from self._explain(cause)
        else:
            yield path, self._complaint(error.validator, error.schema, value)

    def _complaint(self, keyword: str, schema: Keywords, value: Json) -> str:
        wanted = self._wanted(keyword, schema)
        is_shown = keyword == "type" or not isinstance(value, dict | list)
        return f"must {wanted}, not {short_json(value)}" if is_shown else f"must {wanted}"

    def _wanted(self, keyword: str, schema: Keywords) -> str:
        wanted = describe_constraint(keyword, schema, self._definitions)
        return wanted if len(wanted) <= _LONGEST_DEMAND else wanted[:_LONGEST_DEMAND] + "..."


def _rules_out(cause: Any) -> bool:
    """Whether an error shows a wrong branch (another type, another tag), not a wrong detail."""
    depth = len(cause.relative_path)
    is_tag = cause.validator == "const" or (
        cause.validator == "enum" and len(cause.validator_value) == 1
    )
    return (cause.validator == "type" and depth == 0) or (is_tag and depth <= 1)
