"""What the worker finds in an object, and how it fails."""

import sysconfig
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

_NOT_THE_USERS = (sysconfig.get_path("stdlib"), str(Path(__file__).parent))


class ReadError(Exception):
    """An object that cannot be read. The arguments are the cause and, if known, file and line."""


@dataclass
class FoundTool:
    """One tool, as its framework offers it or as pydantic reads its signature."""

    entry: dict[str, Any]  # with the keys of a spec's tool
    code: Any = None  # the function or class that defines it
    arguments_model: Any = None  # a class that declares its arguments apart from `code`
    # Set where no framework has read the docstring, so that toolschema must.
    docstring: str | None = None
    given: Any = None  # the function or model, if the user gave that and not a framework's object


@dataclass
class Listing:
    tools: list[FoundTool] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def add(
        self,
        name: str,
        description: str | None,
        parameters: dict[str, Any],
        code: Any = None,
        arguments_model: Any = None,
        **others: Any,
    ) -> None:
        """Add a framework's tool. Of `others`, only the fields that are set are kept."""
        fields = {"description": description, **others}
        entry = {"name": name, **{key: value for key, value in fields.items() if value}}
        self.tools.append(FoundTool({**entry, "parameters": parameters}, code, arguments_model))

    def pass_over(self, name: str, reason: str) -> None:
        self.notes.append(f"passed over `{name}`: {reason}")


def is_instance(value: object, package: str, class_name: str) -> bool:
    """`isinstance`, for a class of a package that may not be installed."""
    return any(
        base.__name__ == class_name and base.__module__.partition(".")[0] == package
        for base in type(value).__mro__
    )


def is_user_code(file: str) -> bool:
    """Whether a file is Python outside the standard library and the installed packages."""
    is_installed = "site-packages" in file or "dist-packages" in file
    return file.endswith(".py") and not is_installed and not file.startswith(_NOT_THE_USERS)


def user_file(module: object) -> str | None:
    """The file of a module, if that is the user's own code."""
    file = getattr(module, "__dict__", {}).get("__file__")
    return file if isinstance(file, str) and is_user_code(file) else None


def first_line(error: BaseException) -> str:
    """An exception's class, and the first line of its text."""
    text = error.msg if isinstance(error, SyntaxError) else str(error).strip().partition("\n")[0]
    return f"{type(error).__name__}: {text}" if text else type(error).__name__
