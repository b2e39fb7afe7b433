"""Reading a case file: prompts, and the calls that each should lead to."""

from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from pathlib import Path
from typing import NamedTuple

from toolschema.errors import InputError, UsageError
from toolschema.files.document import Document
from toolschema.targets.vendors.http_apis import Message
from toolschema.values import Json, KeyPath
from toolschema.wording import did_you_mean, join_code, short_json

_DEFAULT_MAX_TURNS = 8
_TEXT = str, "text"
# Each key's type, and how an error names that type.
_FILE_KEYS = {
    "tools": (str | list, "a path or a list of paths"),
    "system": _TEXT,
    "cases": (list, "a list"),
}
_CASE_KEYS = {
    "id": (str | int, "a name"),
    "prompt": _TEXT,
    "expect": (str | dict | list, "a tool's name or a list of calls (`[]` for no call)"),
    "system": _TEXT,
    "history": (list, "a list"),
    "only": (str | list, "a list of tools' names"),
    "results": (dict, "a mapping from tools' names to their results"),
    "max_turns": (int, "a whole number"),
}
_MESSAGE_KEYS = {"user": _TEXT, "assistant": _TEXT}


class Expectation(NamedTuple):
    """A call that a case expects. `arguments` may hold matchers."""

    name: str
    arguments: dict[str, Json]
    path: KeyPath = ()


@dataclass(frozen=True, eq=False)
class Case:
    id: str
    prompt: str
    expect: list[Expectation]
    system: str = ""
    history: list[Message] = field(default_factory=list)
    only: tuple[str, ...] = ()  # the tools to offer; empty for all
    results: dict[str, Json] = field(default_factory=dict)  # stand-ins for what tools return
    max_turns: int = 1
    path: KeyPath = ()


@dataclass(frozen=True)
class CaseFile:
    document: Document
    tool_paths: list[str]  # from the current folder; empty for the project's tools
    cases: list[Case]

    def select(self, patterns: tuple[str, ...]) -> list[Case]:
        """Give the cases whose id fits one of the glob `patterns`, or all if there is none."""
        ids = [case.id for case in self.cases]
        for pattern in patterns:
            if not any(fnmatchcase(id, pattern) for id in ids):
                hint = did_you_mean(pattern, ids) or f"; the ids are {join_code(ids)}"
                raise UsageError(f"no case has the id `{pattern}`{hint}")
        patterns = patterns or ("*",)
        return [case for case in self.cases if any(fnmatchcase(case.id, p) for p in patterns)]


def read_cases(document: Document) -> CaseFile:
    """Read a parsed case file. Raises `InputError`, with the place, for its first mistake."""
    return _CaseReader(document).read()


class _CaseReader:
    def __init__(self, document: Document) -> None:
        self._document = document

    def read(self) -> CaseFile:
        top = self._document.value
        if not isinstance(top, dict) or not top.get("cases"):
            raise self._error((), "this is not a case file: it lists nothing under `cases`")
        self._check_keys(top, (), _FILE_KEYS)
        cases: dict[str, Case] = {}
        for index, written in enumerate(top["cases"]):
            case = self._case(written, index, top.get("system", ""))
            if case.id in cases:
                raise self._error((*case.path, "id"), f"an earlier case has the id `{case.id}` too")
            cases[case.id] = case
        folder = Path(self._document.name).parent
        paths = [str(folder / name) for name in self._names(top, (), "tools")]
        return CaseFile(self._document, paths, list(cases.values()))

    def _case(self, written: Json, index: int, system: str) -> Case:
        path = ("cases", index)
        self._check_keys(written, path, _CASE_KEYS)
        if not written.get("prompt", "").strip():
            raise self._error(path, "this case needs a `prompt`")
        if "expect" not in written:
            raise self._error(path, "this case needs `expect`; write `expect: []` for no call")
        history = enumerate(written.get("history", ()))
        return Case(
            id=str(written.get("id", index + 1)),
            prompt=written["prompt"],
            expect=self._expectations(written["expect"], (*path, "expect")),
            system=written.get("system", system),
            history=[self._message(entry, (*path, "history", at)) for at, entry in history],
            only=self._names(written, path, "only"),
            results=written.get("results", {}),
            max_turns=self._max_turns(written, (*path, "max_turns")),
            path=path,
        )

    def _max_turns(self, case: dict[str, Json], path: KeyPath) -> int:
        loops = "results" in case
        turns: int = case.get("max_turns", _DEFAULT_MAX_TURNS if loops else 1)
        if turns < 1:
            raise self._error(path, "`max_turns` must be at least 1")
        if turns > 1 and not loops:
            raise self._error(path, "`max_turns` needs `results`, to answer the model's calls with")
        return turns

    def _expectations(self, written: Json, path: KeyPath) -> list[Expectation]:
        if isinstance(written, list):
            return [self._expectation(entry, (*path, at)) for at, entry in enumerate(written)]
        return [self._expectation(written, path)]

    def _expectation(self, written: Json, path: KeyPath) -> Expectation:
        if isinstance(written, str):
            return Expectation(written, {}, path)
        if isinstance(written, dict) and len(written) == 1:
            ((name, arguments),) = written.items()
            if isinstance(arguments, dict | None):
                return Expectation(name, arguments or {}, (*path, name))
        form = "a tool's name, or `NAME: {ARGUMENT: VALUE}`"
        raise self._error(path, f"each expected call must be {form}, not {short_json(written)}")

    def _message(self, written: Json, path: KeyPath) -> Message:
        self._check_keys(written, path, _MESSAGE_KEYS)
        if len(written) != 1:
            raise self._error(path, "each message must be `user: TEXT` or `assistant: TEXT`")
        return Message(*next(iter(written.items())))

    def _names(self, holder: dict[str, Json], path: KeyPath, key: str) -> tuple[str, ...]:
        """Read an optional key that holds a string or a list of strings."""
        if key not in holder:
            return ()
        names = [holder[key]] if isinstance(holder[key], str) else holder[key]
        if not names or not all(isinstance(name, str) and name for name in names):
            raise self._error((*path, key), f"`{key}` must list at least one name, and only names")
        return tuple(names)

    def _check_keys(self, written: Json, path: KeyPath, keys: dict[str, Json]) -> None:
        if not isinstance(written, dict):
            known = join_code(keys, "or", most=2)
            raise self._error(path, f"expected a mapping with {known}, not {short_json(written)}")
        for key, value in written.items():
            if key not in keys:
                hint = did_you_mean(key, keys) or f"; the keys are {join_code(keys, most=None)}"
                raise self._error((*path, key), f"unknown key `{key}`{hint}")
            kind, words = keys[key]
            if isinstance(value, bool) or not isinstance(value, kind):
                hint = "; put it in quotes" if kind is str and value is not None else ""
                cause = f"`{key}` must be {words}, not {short_json(value)}{hint}"
                raise self._error((*path, key), cause)

    def _error(self, path: KeyPath, cause: str) -> InputError:
        return self._document.error(cause, path)
