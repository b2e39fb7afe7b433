"""Changes to what a schema tells the model, without making any value valid or invalid."""

from collections.abc import Iterator
from itertools import zip_longest

from toolschema.diff.change import ABSENT
from toolschema.diff.pair import Difference, Place, View, verb
from toolschema.schema.formats import FORMATS
from toolschema.schema.node import Node, parts
from toolschema.values import Json, hash_key

_KEYWORDS = (
    *("description", "default", "format", "examples", "deprecated", "readOnly", "writeOnly"),
    *("contentEncoding", "contentMediaType"),
)


def annotation_differences(old: Node, new: Node, view: View) -> Iterator[Difference]:
    """Compare descriptions, defaults and other annotations.

    It makes no difference whether one stands beside a `$ref` or a union, or inside it.
    """
    sides = parts(old, view.old.definitions), parts(new, view.new.definitions)
    present = {keyword for side in sides for node in side for keyword in node}
    for keyword in filter(present.__contains__, _KEYWORDS):
        before, after = (_holders(keyword, side) for side in sides)
        if keyword == "description" and _joined(before) == _joined(after):
            continue
        removed = [holder for key, holder in before.items() if key not in after]
        added = [holder for key, holder in after.items() if key not in before]
        for was, now in zip_longest(removed, added):
            values = was[keyword] if was else ABSENT, now[keyword] if now else ABSENT
            place = Place((now or new).path_of(keyword))
            yield Difference("behavioural", f"{keyword} {verb(*values)}", place, *values)


def _holders(keyword: str, nodes: list[Node]) -> dict[object, Node]:
    return {
        node[keyword].strip() if keyword == "description" else hash_key(node[keyword]): node
        for node in nodes
        if keyword in node and _only_informs(keyword, node[keyword])
    }


def _only_informs(keyword: str, value: Json) -> bool:
    if keyword == "format" and value in FORMATS:  # decode checks it, so it is a condition
        return False
    return bool(value) or keyword == "default"


def _joined(descriptions: dict[object, Node]) -> str:
    return "\n".join(map(str, descriptions))
