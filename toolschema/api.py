"""The Python API: load a tool set, then lint or convert it."""

import os
from collections.abc import Iterable

from toolschema.calls.conversion import Conversion, convert
from toolschema.errors import UsageError
from toolschema.files.read import document_from_data
from toolschema.findings import Finding
from toolschema.lint.engine import lint_set
from toolschema.lint.settings import Settings
from toolschema.reader.tool_file import load_spec, read_spec
from toolschema.spec.model import ToolFile
from toolschema.targets.catalogue import DEFAULT_TARGETS


class ToolSet:
    """Tools that are offered to a model together. Made by `load`."""

    def __init__(self, spec: ToolFile) -> None:
        self._spec = spec

    def __repr__(self) -> str:
        return f"<ToolSet of {len(self._spec.tools)} from {self._spec.document.name}>"

    @property
    def names(self) -> list[str]:
        """The tools' names, in order."""
        return [tool.name for tool in self._spec.tools]

    def lint(
        self,
        targets: Iterable[str] | None = None,
        *,
        as_is: bool = False,
        select: Iterable[str] = ("default",),
        ignore: Iterable[str] = (),
    ) -> list[Finding]:
        """The findings of `toolschema lint --isolated`, with the flags of the same names."""
        settings = Settings(
            targets=DEFAULT_TARGETS if targets is None else _names(targets),
            targets_are_explicit=targets is not None,
            as_is=as_is,
            select=_names(select),
            ignore=_names(ignore),
        )
        return lint_set([self._spec], settings)

    def convert(
        self,
        target: str,
        *,
        strict: bool = False,
        reshape: bool = False,
        only: Iterable[str] | None = None,
        skip_invalid: bool = False,
    ) -> Conversion:
        """As `toolschema convert`, with the flags of the same names. Raises `ConversionError`."""
        names = () if only is None else _names(only)
        if only is not None and not names:
            raise UsageError("`only` names no tool; leave it out to convert them all")
        return convert(
            self._spec.tools,
            target,
            strict=strict,
            reshape=reshape,
            only=names,
            skip_invalid=skip_invalid,
        )


def load(source: object) -> ToolSet:
    """Read tools from a path, parsed data, or pydantic models and typed functions (one or a list).

    A string is always a path, and never runs code.
    Raises `InputError` if it cannot be read or holds no tools. A bad schema is a finding.
    """
    if isinstance(source, str | os.PathLike):
        return ToolSet(load_spec(source))
    if any(map(callable, source if isinstance(source, list | tuple) else [source])):
        from toolschema.importers.python_tools import tools_of

        source = {"tools": tools_of(source)}
    return ToolSet(read_spec(document_from_data(source)))


def _names(given: Iterable[str]) -> tuple[str, ...]:
    return (given,) if isinstance(given, str) else tuple(given)
