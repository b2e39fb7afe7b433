"""The words that go into a description when a keyword cannot."""

from collections.abc import Sequence

from toolschema.schema.describe import choices, describe_constraint, joined, sentence
from toolschema.schema.keywords import CONSTRAINTS
from toolschema.schema.kinds import enum_values, kinds
from toolschema.schema.merge import flatten
from toolschema.schema.model import Schema
from toolschema.schema.node import Keywords, Node
from toolschema.values import compact
from toolschema.wording import join_words

# Generators write the limits of a double as bounds. They tell a model nothing.
_SAFE_INTEGER = 2**53 - 1
_STOPS = tuple(".!?:;\u3002\uff01\uff1f")
_CLOSERS = "\"')*_"


def with_sentences(description: str | None, sentences: Sequence[str]) -> str:
    text, added = (description or "").rstrip(), " ".join(sentences)
    if not text or not added:
        return added or description or ""
    if "\n" in text:
        return f"{text}\n{added}"
    return f"{text}{'' if text.rstrip(_CLOSERS).endswith(_STOPS) else '.'} {added}"


def described(wire: Keywords, sentences: Sequence[str]) -> Keywords:
    if not sentences:
        return wire
    return {**wire, "description": with_sentences(wire.get("description"), sentences)}


def is_machine_bound(node: Node, keyword: str) -> bool:
    if keyword in ("maximum", "exclusiveMaximum"):
        return bool(node[keyword] >= _SAFE_INTEGER)
    return keyword in ("minimum", "exclusiveMinimum") and node[keyword] <= -_SAFE_INTEGER


def is_formatted_text(node: Node, schema: Schema) -> bool:
    """Whether `format` says how to write a string, and not just how wide a number is."""
    return "string" in kinds(node, schema.definitions)


def sentences(node: Node, keywords: Sequence[str], schema: Schema, lead: str = "Must") -> list[str]:
    """What the model should still know of `keywords`."""
    simple, said = [], []
    for keyword in keywords:
        if keyword not in CONSTRAINTS:
            said.append(_annotation(keyword, node, schema))
        elif keyword in ("anyOf", "oneOf") and "properties" in node:
            said.append(_alternatives(node, keyword, schema))
        elif is_machine_bound(node, keyword):
            continue
        elif isinstance(node[keyword], dict | list) or node[keyword] is False:
            said.append(sentence(keyword, node, schema.definitions, lead))
        else:
            simple.append(describe_constraint(keyword, node, schema.definitions))
    together = joined(simple)
    return [text for text in (together and f"{lead} {together}.", *said) if text]


def _annotation(keyword: str, node: Node, schema: Schema) -> str:
    value, description = node[keyword], node.get("description", "").lower()
    match keyword:
        case "default" if value is not None and "default" not in description:
            return f"Default: {compact(value)}."
        case "examples" if value:
            return f"For example: {choices(value)}."
        case "format" if is_formatted_text(node, schema):
            return f"Format: {value}."
        case "deprecated" if value and "deprecated" not in description:
            return "Deprecated."
        case "contentEncoding":
            return f"Encoded as {value}."
        case "contentMediaType":
            return f"Media type: {value}."
        # An object's title is the name of the class that it was generated from.
        case "title" if value and not description and "properties" not in node:
            return f"{value.removesuffix('.')}."
    return ""


def _alternatives(node: Node, keyword: str, schema: Schema) -> str:
    """A union of objects, by what tells each branch from the others."""
    branches = [flatten(branch, schema.definitions) for branch in node[keyword]]
    options = [_option(branch, node) for branch in branches]
    if not all(options) or any(branch.keys() & CONSTRAINTS - _OUTLINED for branch in branches):
        return sentence(keyword, node, schema.definitions, "The keys must")
    amount = "exactly" if keyword == "oneOf" else "at least"
    return f"Give {amount} one of these: {'; '.join(options)}."


_OUTLINED = {"type", "properties", "required", "additionalProperties"}


def _option(branch: Node, whole: Node) -> str:
    members, required = branch.get("properties", {}), branch.get("required", ())
    tags = {name: values for name, m in members.items() if len(values := enum_values(m) or []) == 1}
    needed = [f"{name}={compact(values[0])}" for name, values in tags.items()]
    needed += [name for name in required if name not in (*tags, *whole.get("required", ()))]
    optional = [name for name in members if name not in tags and name not in required]
    text = join_words(needed)
    if optional:
        text = (
            f"{text} (optionally {join_words(optional)})"
            if text
            else f"optionally {join_words(optional)}"
        )
    about = branch.get("description", "").strip()
    return f"{text}: {about.removesuffix('.')}" if text and about else text
