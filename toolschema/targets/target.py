"""What one target accepts. Lint and convert ask a `Target`, and never test its name.

A vendor may have several forms, each of them a `Target`: a plain one, a strict one, and a fallback
for the tools that another form cannot express.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property
from typing import Any, Literal, NamedTuple, TypeAlias, TypeVar

from toolschema.diagnostics import Severity
from toolschema.spec.model import InputFormat, Tool
from toolschema.targets.constructs import Construct
from toolschema.values import Json

# refused:  the request fails.        doubtful: it may; the evidence is thin or disputed.
# ignored:  the model never sees it.  avoided:  harmless as far as is known, but not sent.
Status: TypeAlias = Literal["accepted", "refused", "doubtful", "ignored", "avoided"]
Confidence: TypeAlias = Literal["tested", "documented", "sdk", "error-report", "uncertain"]
Dialect: TypeAlias = Literal["json-schema", "openapi"]
Name = TypeVar("Name", bound=str)

ANY_OTHER = "*"
# Outside a request, a list of these formats' tools is read as the format that it looks like.
_LOOKS_LIKE: dict[str | None, str] = {
    "openai-realtime": "openai-responses",
    "gemini-interactions": "openai-responses",
}
# The severity of each harmful status, for a tool that is sent as it is, without conversion.
SEVERITY_AS_IS: dict[Status, Severity] = {
    "refused": "error",
    "doubtful": "warning",
    "ignored": "warning",
}


class Fact(NamedTuple):
    """One line of a profile. `detail` holds what its topic adds, such as a limit's `most`."""

    topic: str
    of: tuple[str, ...]
    status: Status
    detail: dict[str, Json]
    source: str
    date: date
    confidence: Confidence


class Profile:
    """One profile file, without what it inherits."""

    def __init__(self, table: dict[str, Json], facts: list[Fact], is_built_in: bool) -> None:
        self.table = table
        self.facts = facts
        self.is_built_in = is_built_in


class Statuses(dict[Name, Status]):
    """The status of each name. One that no fact lists has that of `*`, or else is accepted."""

    def __init__(self, listed: Mapping[Any, Status]) -> None:
        super().__init__(listed)
        self._otherwise: Status = listed.get(ANY_OTHER, "accepted")

    def __missing__(self, name: Name) -> Status:
        return self._otherwise


class Variant(NamedTuple):
    """A family of models, or an MCP client, that has limits beyond those of its target."""

    kind: Literal["model", "client"]
    target: "Target"  # with its own name as the vendor, and only its own facts


@dataclass(eq=False)
class Target:
    """One vendor's form of a tool list, and the facts about what it accepts."""

    name: str
    vendor: str
    summary: str
    envelope: str
    input_format: InputFormat | None  # the envelope that the reader finds in this target's files
    dialect: Dialect
    strict: bool
    facts: list[Fact] = field(repr=False)
    fallback: "Target | None" = field(default=None, repr=False)
    strict_form_name: str | None = None  # loaded on first use
    strict_form: "Target | None" = field(default=None, repr=False)  # in place of that name
    variants: list[Variant] = field(default_factory=list, repr=False)
    lineage: list[Profile] = field(default_factory=list, repr=False)  # ancestors first
    # Where the vendor's SDK sends requests, and finds its key. Only a built-in target has them.
    base_url: str | None = None
    api_key_env: str | None = None

    @cached_property
    def keywords(self) -> Statuses[str]:
        return self._statuses("keywords")

    @cached_property
    def root_keywords(self) -> Statuses[str]:
        return self._statuses("root_keywords")

    @cached_property
    def formats(self) -> Statuses[str]:
        return self._statuses("formats")

    @cached_property
    def constructs(self) -> Statuses[Construct]:
        return self._statuses("constructs")

    @cached_property
    def fields(self) -> Statuses[str]:
        return self._statuses("fields")

    @cached_property
    def unsupported(self) -> frozenset[Construct]:
        """The constructs that convert does not send."""
        return frozenset(name for name, status in self.constructs.items() if status != "accepted")

    @cached_property
    def limits(self) -> dict[str, int]:
        """The largest amount that is accepted, for each limit that the target has."""
        facts = [f for f in self.facts if f.topic == "limits" and f.status != "accepted"]
        facts.sort(key=lambda fact: fact.detail["most"], reverse=True)
        return {fact.of[0]: fact.detail["most"] for fact in facts}

    @property
    def is_mcp(self) -> bool:
        """Whether a server lists the tools, so that they are in no request."""
        return self.envelope.startswith("mcp")

    def reads(self, input_format: str | None) -> bool:
        """Whether a file that was read as `input_format` may be in this target's own format."""
        own = self.input_format
        return input_format is not None and input_format in (own, _LOOKS_LIKE.get(own))

    def form_for_format(self, input_format: str | None) -> "Target | None":
        """Return this target or its first fallback that reads `input_format`, if there is one."""
        if self.reads(input_format):
            return self
        return self.fallback.form_for_format(input_format) if self.fallback else None

    def supports_keyword(self, keyword: str) -> bool:
        return self.keywords[keyword] == "accepted"

    def facts_for(self, topic: str, name: str) -> list[Fact]:
        """Return the facts about one name, refusals first."""
        return self._by_subject.get((topic, name), [])

    def consequence(self, status: Status) -> str:
        """Say what the vendor does with something of this status. It follows the vendor's name."""
        if status == "ignored":
            return "will silently drop it"
        certainty = "will" if status == "refused" else "may"
        if self.is_mcp:
            return f"{certainty} drop the server's whole list of tools"
        return f"{certainty} refuse the whole request"

    def is_strict_for(self, tool: Tool, strict: bool = False) -> bool:
        """Whether `tool` is strict. Its own `strict` decides, if it has one.

        Otherwise it is strict if the target, the caller or its file's default says so.
        """
        if tool.strict is not None:
            return tool.strict
        return self.strict or strict or bool(tool.default_strict)

    @cached_property
    def _by_subject(self) -> dict[tuple[str, str], list[Fact]]:
        found: dict[tuple[str, str], list[Fact]] = {}
        for fact in sorted(self.facts, key=lambda fact: fact.status != "refused"):
            for name in fact.of:
                found.setdefault((fact.topic, name), []).append(fact)
        return found

    def _statuses(self, topic: str) -> Statuses[Any]:
        facts = (fact for fact in self.facts if fact.topic == topic)
        return Statuses({name: fact.status for fact in facts for name in fact.of})
