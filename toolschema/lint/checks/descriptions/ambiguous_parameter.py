"""A parameter named after a thing, such as `user`, that takes one of the thing's identifiers."""

from collections.abc import Iterator

from toolschema.diagnostics import Diagnostic
from toolschema.lint.prose.arguments import argument_notes
from toolschema.lint.prose.words import STOP_WORDS, stem, text_words
from toolschema.lint.rule import Options, Rule
from toolschema.rule_names import RuleName
from toolschema.schema.kinds import kinds
from toolschema.schema.model import Parameter
from toolschema.spec.model import Tool

# Things that are commonly known by an id, and also by a name, a number or an address.
_THINGS = frozenset(
    """account assignee client contact customer employee invoice issue patient person product
    project recipient team tenant ticket user workspace""".split()  # noqa: SIM905
)
_IDS = frozenset({"id", "guid", "uid", "uuid"})
_OTHER_FORMS = frozenset(
    stem(word)
    for word in """address alias arn code description directory domain email example folder format
    handle hostname json key like login mail name namespace number path phone sku slug such summary
    text title uri url username""".split()  # noqa: SIM905
)
_TELLING = frozenset({"enum", "const", "format", "pattern", "examples"})
# "a" is a word of several other languages too.
_ENGLISH = STOP_WORDS - {"a"}


def check_tool(tool: Tool, options: Options) -> Iterator[Diagnostic]:
    for parameter in tool.parameters.parameters:
        name = parameter.name
        if name not in _THINGS or not _is_bare_scalar(tool, parameter):
            continue
        text = _prose(tool, parameter)
        words = set(text_words(text))
        is_english = not words or (text.isascii() and not words.isdisjoint({name, *_ENGLISH}))
        if not is_english or "e.g" in text or not _OTHER_FORMS.isdisjoint(map(stem, words)):
            continue
        is_camel = any(not other.islower() for other in parameter.owner["properties"])
        better = f"{name}Id" if is_camel else f"{name}_id"
        if words.isdisjoint(_IDS):
            yield Diagnostic(
                parameter.node.path,
                f"`{name}` could be an id or a name, so a model has to guess which to send",
                f"name it for what it holds, such as `{better}`, or say so in its description",
            )
        else:
            yield Diagnostic(
                parameter.node.path,
                f"`{name}` takes an id, but a model may go by its name and send the {name}'s name",
                f"rename it `{better}`",
            )


def _is_bare_scalar(tool: Tool, parameter: Parameter) -> bool:
    schema, node = tool.parameters, parameter.node
    return (
        all(map(_TELLING.isdisjoint, schema.parts(node)))
        and not node.get("default")
        and not any(parameter.name in call for call in tool.examples if isinstance(call, dict))
        and kinds(node, schema.definitions) <= {"string", "integer", "number", "null"}
    )


def _prose(tool: Tool, parameter: Parameter) -> str:
    own = tool.parameters.lookup(parameter.node, "description") or ""
    return " ".join([own, *argument_notes(tool.description or "", {parameter.name}).values()])


RULE = Rule(
    RuleName.AMBIGUOUS_PARAMETER,
    summary=__doc__,
    severity="warning",
    check_tool=check_tool,
)
