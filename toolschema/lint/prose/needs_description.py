"""Which parameters a model can fill in from name and schema alone, and which it must guess at."""

from toolschema.lint.prose.vocabulary import OPEN_NOUNS, PLAIN_NOUNS, UNITS
from toolschema.lint.prose.words import name_words, stem
from toolschema.schema.model import Parameter, Schema
from toolschema.schema.node import Node, types_of

_TELLING = frozenset({"enum", "const", "format", "pattern", "examples", "properties"})


def leaves_a_guess(parameter: Parameter, schema: Schema, strictly: bool = False) -> bool:
    """Whether name and schema leave open the shape, unit, syntax or spelling of the value.

    Taken `strictly`, so does any name of one word that is not known to be plain.
    """
    parts = value_parts(schema, parameter.node)
    types = {name for part in parts for name in types_of(part)} - {"null", "array"}
    if types == {"boolean"} or not all(map(_TELLING.isdisjoint, parts)):
        return False
    words = name_words(parameter.name) or ("",)
    if "object" in types:
        return not any(part.get("additionalProperties") not in (None, True, {}) for part in parts)
    if words[-1] in ("args", "arguments") and types == {"string"} and len(parts) > 1:
        return False  # a command line
    if words[-1] in UNITS and len(words) > 1:
        return False
    if words[-1] in ("value", "state") and not parameter.is_top_level:  # siblings say of what
        return False
    noun = stem(words[-1])
    return noun in OPEN_NOUNS or (strictly and len(words) == 1 and noun not in PLAIN_NOUNS)


def value_parts(schema: Schema, node: Node) -> list[Node]:
    """The schemas that describe a value and, if it is an array, its items."""
    parts = schema.parts(node)
    return parts + [item for p in parts if p.get("items") for item in schema.parts(p["items"])]
