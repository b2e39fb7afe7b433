"""What one target accepts. Lint and convert ask this, and never a target's name."""

from dataclasses import dataclass, field
from datetime import date
from functools import cached_property
from typing import Literal, NamedTuple, TypeAlias

from toolschema.findings.problem import Severity
from toolschema.spec.model import Tool
from toolschema.values import Json

# refused:  the request fails.        doubtful: it may; the evidence is thin or disputed.
# ignored:  the model never sees it.  avoided:  harmless as far as is known, but not sent.
Status: TypeAlias = Literal["accepted", "refused", "doubtful", "ignored", "avoided"]
Confidence: TypeAlias = Literal["documented", "sdk", "error-report", "uncertain"]
ANY_OTHER = "*"
SEVERITY_AS_IS: dict[Status, Severity] = {
    "refused": "error",
    "doubtful": "warning",
    "ignored": "warning",
}

# What a profile can say more about than a keyword alone.
CONSTRUCTS = {
    "no-schema": "a tool without a parameter schema",
    "empty-root": "a parameter schema without parameters",
    "root-without-type": "a root schema without `type: object`",
    "root-without-properties": "a root schema without `properties`",
    "nullable-root": "a root schema with a list of types",
    "old-spelling": "a draft 4 or draft 7 form that 2020-12 refuses, or a null keyword",
    "declared-old-spelling": "such a form where `$schema` names that draft, if that differs",
    "upper-case-type": "a type name in upper case",
    "type-list": "a list under `type`",
    "null-type": "the type `null`",
    "untyped-value": "a schema without a type",
    "boolean-schema": "`true` or `false` as a schema",
    "boolean-property": "`true` or `false` as the schema of a top-level property",
    "misplaced-keyword": "`items` on a non-array, or `properties` or `required` on a non-object",
    "open-object": "an object without `additionalProperties: false`",
    "free-form-object": "an object whose keys are not all named",
    "optional-property": "a property that is not in `required`",
    "undeclared-required": "a name in `required` that is not in `properties`",
    "array-without-items": "an array without `items`",
    "list-items": "a list under `items`",
    "min-items-over-one": "`minItems` above 1",
    "typed-union": "`anyOf` beside `type`, `properties`, `additionalProperties` or `discriminator`",
    "annotated-union": "`anyOf` beside any other keyword",
    "layered-all-of": "`allOf` of several schemas, of which one holds `$ref`, `anyOf` or `allOf`",
    "deep-ref": "a `$ref` to anything but the root or a top-level definition",
    "ref-siblings": "`$ref` beside another keyword",
    "constrained-ref": "`$ref` beside any keyword but `description` and `default`",
    "mixed-definitions": "`$defs` beside `definitions`",
    "recursion": "a schema that contains itself",
    "required-recursion": "recursion with no optional property or empty array on the way",
    "untyped-enum": "`enum` without the type of a string or a number",
    "empty-enum": "`format: enum` without values",
    "enum-beside-type-list": "`enum` beside a list of types",
    "integers-as-text": "an integer enum written as strings, with `format: enum`",
    "integer-literal": "an integer in `enum`",
    "number-literal": "a fraction in `enum`",
    "boolean-literal": "`true` or `false` in `enum`",
    "null-literal": "`null` in `enum`",
    "container-literal": "a list or an object in `enum` or `const`",
    "empty-literal": "an empty string in `enum`",
    "quoted-literal": "a quote or a line break in an `enum` or `const` string",
    "mistyped-literal": "an `enum` or `const` value that its own `type` or `pattern` refuses",
    "lookaround": "lookaround in a pattern",
    "backreference": "a backreference in a pattern",
    "word-boundary": "a word boundary in a pattern",
    "large-repeat": "a large counted repeat in a pattern",
    "unicode-property": "a Unicode property class in a pattern",
    "non-python-regex": "a pattern that Python's `re` cannot compile",
    "no-description": "a tool without a description",
    "null-description": "`description: null` on a tool",
    "empty-description": "an empty tool description",
    "implicit-strict": "a tool that leaves `strict` out",
    "invalid-example": "an example call that breaks the schema",
    "deferred-and-cached": "`defer_loading` together with `cache_control`",
    "all-deferred": "a request in which every tool is deferred",
    "deferred-without-search": "a deferred tool in a request without a `tool_search` tool",
    "strict-code-caller": "a strict tool that code execution may call",
    "recursive-code-caller": "a recursive tool that code execution may call",
    "invalid-header": "an `x-mcp-header` that breaks MCP's rules",
    "non-object-returns": "an output schema whose root is not an object",
    "old-draft-returns": "an output schema whose `$schema` names an older draft",
}
# How a message says what a status means. Each follows one vendor's name or several.
_REFUSAL = "refuse the whole request"
CONSEQUENCE: dict[Status, str] = {
    "refused": f"will {_REFUSAL}",
    "doubtful": f"may {_REFUSAL}",
    "ignored": "will silently drop it",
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


class Statuses(dict[str, Status]):
    """A name that no fact lists has the status of `*`, or else is accepted."""

    def __missing__(self, name: str) -> Status:
        return self.get(ANY_OTHER, "accepted")


@dataclass(eq=False)
class Profile:
    name: str
    vendor: str
    summary: str
    envelope: str
    reads: str | None  # the envelope that the reader finds in this target's files
    dialect: Literal["json-schema", "openapi"]
    strict: bool
    facts: list[Fact] = field(repr=False)
    fallback: "Profile | None" = field(default=None, repr=False)
    strict_form_name: str | None = None

    @cached_property
    def keywords(self) -> Statuses:
        return self._statuses("keywords")

    @cached_property
    def root_keywords(self) -> Statuses:
        return self._statuses("root_keywords")

    @cached_property
    def formats(self) -> Statuses:
        return self._statuses("formats")

    @cached_property
    def constructs(self) -> Statuses:
        return self._statuses("constructs")

    @cached_property
    def fields(self) -> Statuses:
        return self._statuses("fields")

    @cached_property
    def lacks(self) -> frozenset[str]:
        """The constructs that convert does not send."""
        return frozenset(name for name, status in self.constructs.items() if status != "accepted")

    def takes(self, keyword: str) -> bool:
        return self.keywords[keyword] == "accepted"

    def about(self, topic: str, name: str) -> list[Fact]:
        """The facts about one name, the gravest first."""
        return self._by_subject.get((topic, name), [])

    def reworded(self, message: str) -> str:
        """A message that ends in a `CONSEQUENCE`, put right where tools are in no request."""
        if self.envelope != "mcp" or not message.endswith(_REFUSAL):
            return message
        return message.removesuffix(_REFUSAL) + "drop the server's whole list of tools"

    def is_strict_for(self, tool: Tool, strict: bool = False) -> bool:
        """The tool's own word counts first, then the target's or the caller's, then the file's."""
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

    def _statuses(self, topic: str) -> Statuses:
        facts = (fact for fact in self.facts if fact.topic == topic)
        return Statuses({name: fact.status for fact in facts for name in fact.of})
