"""The format of a profile file. Built-in profiles are checked by a test, a project's on loading."""

import tomllib
from datetime import date
from pathlib import Path
from typing import Annotated, Generic, Literal, Self, TypeVar

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from toolschema.errors import InputError
from toolschema.spec.model import InputFormat
from toolschema.targets.constructs import Construct
from toolschema.targets.limits import LIMITS
from toolschema.targets.target import Confidence, Status
from toolschema.values import Json
from toolschema.wording import did_you_mean

Subject = TypeVar("Subject")
CharacterClass = Annotated[str, Field(pattern=r"^(?:A-Z|a-z|0-9|[^\\\[\]^-])+-?$")]


class _Model(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)


class Source(_Model):
    url: str
    date: date


class _Fact(_Model, Generic[Subject]):
    of: Subject
    status: Status
    source: str
    confidence: Confidence


class NameFact(_Fact[Literal["tool", "argument"]]):
    characters: CharacterClass | None = None
    first: CharacterClass | None = None
    reserved: list[str] = []


class LimitFact(_Fact[str]):
    most: Annotated[int, Field(ge=1)]


class FieldFact(_Fact[list[str]]):
    values: list[str] | None = None


class Facts(_Model):
    names: list[NameFact] = []
    limits: list[LimitFact] = []
    keywords: list[_Fact[list[str]]] = []
    root_keywords: list[_Fact[list[str]]] = []
    formats: list[_Fact[list[str]]] = []
    constructs: list[_Fact[list[str]]] = []
    fields: list[FieldFact] = []

    @model_validator(mode="after")
    def _names_are_known(self) -> Self:
        named = [("limit", fact.of, list(LIMITS)) for fact in self.limits] + [
            ("construct", name, list(map(str, Construct)))
            for fact in self.constructs
            for name in fact.of
        ]
        for kind, name, known in named:
            if name not in known:
                raise ValueError(f"unknown {kind} `{name}`{did_you_mean(name, known)}")
        return self


class ProfileFile(_Model):
    vendor: str
    summary: str = ""
    extends: list[str] = []
    envelope: (
        Literal[
            "openai-chat", "openai-responses", "anthropic", "gemini", "bedrock", "mcp", "ollama"
        ]
        | None
    ) = None
    reads: InputFormat | None = None
    dialect: Literal["json-schema", "openapi"] = "json-schema"
    strict: bool = False
    fallback: str | None = None
    strict_form: str | None = None
    sources: dict[str, Source] = {}
    facts: Facts = Facts()

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        if not self.extends and not self.envelope:
            raise ValueError("a profile needs `extends` or `envelope`")
        for _, facts in self.facts:
            for fact in facts:
                if fact.source not in self.sources:
                    raise ValueError(f"the source `{fact.source}` is not under [sources]")
        return self


def read_profile(path: Path) -> dict[str, Json]:
    """The table in a profile file, once it has passed."""
    try:
        table = tomllib.loads(path.read_text("utf-8-sig"))
        ProfileFile.model_validate(table)
    except OSError as error:
        raise InputError(f"cannot read it: {error.strerror}", str(path)) from None
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"]))
        cause = first["msg"].removeprefix("Value error, ")
        raise InputError(f"`{place}`: {cause}" if place else cause, str(path)) from None
    except ValueError as error:
        raise InputError(f"not valid TOML: {error}", str(path)) from None
    return table
