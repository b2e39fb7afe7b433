"""The keys of a config and their types.

This is written for pydantic's core validator, which loads in a fifth of the time that a
`BaseModel` takes. A commit hook pays that on every run.
"""

import os
from collections.abc import Callable, Collection, Mapping
from pathlib import Path

from pydantic_core import CoreSchema, PydanticCustomError, SchemaValidator, ValidationError
from pydantic_core import core_schema as schema

from toolschema.diagnostics import SEVERITIES
from toolschema.errors import UsageError
from toolschema.lint.registry import RULES
from toolschema.lint.rule import Rule
from toolschema.lint.settings import rules_named
from toolschema.project.config.model import FAIL_ON, is_profile
from toolschema.targets.catalogue import load_target, target_names
from toolschema.values import Json, KeyPath
from toolschema.wording import did_you_mean, join_code

_TEXT = schema.str_schema(min_length=1, strict=True)
_SWITCH = schema.bool_schema(strict=True)
_EXPECTED = {
    "bool_type": "must be true or false",
    "dict_type": "must be a table",
    "float_type": "must be a number",
    "greater_than_equal": "must not be negative",
    "int_type": "must be a whole number",
    "list_type": "must be a list, in square brackets",
    "string_too_short": "must not be empty",
    "string_type": "must be a string",
    "too_short": "must not be empty",
}


class ConfigError(Exception):
    def __init__(self, cause: str, path: KeyPath) -> None:
        self.cause, self.path = cause, path


def check(table: Json, own_targets: Collection[str]) -> None:
    """Raise the first `Mistake` in a config's table."""
    try:
        SchemaValidator(_config(own_targets)).validate_python(table)
    except ValidationError as errors:
        error = errors.errors()[0]
        path = error["loc"]
        if error["type"] == "mistake":
            raise ConfigError(error["msg"], (*path, *error["ctx"]["below"])) from None
        key = next((step for step in reversed(path) if isinstance(step, str)), "tool.toolschema")
        if error["type"] == "missing":
            raise ConfigError(f"this table needs `{key}`", path[:-1]) from None
        if error["type"] == "list_type" and isinstance(error["input"], dict):
            cause = f"`{key}` must be a list: start each entry with [[{key}]]"
            raise ConfigError(cause, path) from None
        if error["type"] == "dict_type" and path[-2:-1] == ("rules",):
            raise ConfigError(_how_to_set(key, error["input"]), path) from None
        subject = f"each item of `{key}`" if path and isinstance(path[-1], int) else f"`{key}`"
        raise ConfigError(f"{subject} {_EXPECTED.get(error['type'], error['msg'])}", path) from None


def _how_to_set(rule: str, given: Json) -> str:
    """For `RULE = "off"` and the like, as other linters have it."""
    if given in ("off", False):
        return f"to turn `{rule}` off, list it in `ignore`"
    severity = given if given in SEVERITIES else "warning"
    return f'`{rule}` must be a table, as in `{rule}.severity = "{severity}"`'


def _config(own_targets: Collection[str]) -> CoreSchema:
    def check_target(name: str) -> None:
        if is_profile(name) and Path(name).stem in target_names():
            raise UsageError(f"`{Path(name).stem}` is a built-in target; rename this profile")
        if not is_profile(name) and name not in own_targets:
            if "," in name:
                raise UsageError(f"`{name}` is one string; quote each target by itself")
            load_target(name)

    target, rule = _checked(check_target), _checked(lambda name: rules_named([name]))
    path, file = _checked(_check_path), _checked(_check_file)
    files = _list(path, least=1)
    lint = {
        "targets": _list(target),
        "as-is": _SWITCH,
        "reshape": _SWITCH,
        "select": _list(rule, least=1),
        "ignore": _list(rule),
        "rules": _table({name: _rule(rule) for name, rule in RULES.items()}, noun="rule"),
    }
    build = {
        "to": target,
        "output": file,
        "files": files,
        "strict": _SWITCH,
        "reshape": _SWITCH,
        "only": _list(_TEXT, least=1),
        "skip-invalid": _SWITCH,
    }
    project = {
        "files": files,
        "exclude": _list(path),
        "sets": schema.dict_schema(_TEXT, files, strict=True),
        "fail-on": _one_of(FAIL_ON),
        "baseline": file,
        "overrides": _list(_table({"files": files, **lint}, required=("files",))),
        "build": _list(_table(build, required=("to", "output"))),
    }
    return _table(project | lint)


def _check_path(path: str) -> None:
    if any(char < " " for char in path):  # as `\t` in "specs\tools.yaml" gives
        raise UsageError(f"`{path}` holds a control character; write paths with `/`")
    try:
        os.fsencode(path)
    except UnicodeEncodeError:
        raise UsageError(f"this locale cannot name `{path}`; set PYTHONUTF8=1") from None


def _check_file(path: str) -> None:
    _check_path(path)
    if path.endswith("/"):
        raise UsageError(f"`{path}` is a folder; name a file")


def _rule(rule: Rule) -> CoreSchema:
    options = {name: _like(default) for name, default in rule.options.items()}
    return _table({"severity": _one_of(SEVERITIES), **options}, noun="option")


def _like(default: Json) -> CoreSchema:
    """The type of a rule's option is that of its default. An empty list is one of strings."""
    match default:
        case bool():
            return _SWITCH
        case int():
            return schema.int_schema(ge=0, strict=True)
        case float():
            return schema.float_schema(ge=0, strict=True)
        case list() | tuple():
            return _list(_like(next(iter(default), "")))
    return _TEXT


def _list(item: CoreSchema, least: int = 0) -> CoreSchema:
    return schema.list_schema(item, min_length=least, strict=True)


def _table(
    keys: Mapping[str, CoreSchema], required: Collection[str] = (), noun: str = "key"
) -> CoreSchema:
    def known_keys(table: Json) -> Json:
        for key in table if isinstance(table, dict) else ():
            if key not in keys:
                known = f"this table takes {join_code(keys, 'or', most=None)}"
                known = "`toolschema rules` lists them" if noun == "rule" else known
                hint = did_you_mean(key, keys) or f"; {known}"
                raise _mistake(f"unknown {noun} `{key}`{hint}", key)
        return table

    fields = {key: schema.typed_dict_field(keys[key], required=key in required) for key in keys}
    return schema.no_info_before_validator_function(known_keys, schema.typed_dict_schema(fields))


def _one_of(words: Collection[str]) -> CoreSchema:
    def check_word(word: str) -> None:
        if word not in words:
            raise UsageError(f"`{word}` is not one of {join_code(words)}")

    return _checked(check_word)


def _checked(check_text: Callable[[str], object]) -> CoreSchema:
    """A string for which `check_text` raises no `UsageError`."""

    def checked(text: str) -> str:
        try:
            check_text(text)
        except UsageError as error:
            raise _mistake(str(error)) from None
        return text

    return schema.no_info_after_validator_function(checked, _TEXT)


def _mistake(cause: str, *below: str) -> PydanticCustomError:
    return PydanticCustomError("mistake", "{cause}", {"below": below, "cause": cause})
