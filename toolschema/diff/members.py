"""Changes to what an object or an array holds."""

import json
from collections.abc import Iterator

from toolschema.diff.bounds import span
from toolschema.diff.cases import Case
from toolschema.diff.change import ABSENT, Kind
from toolschema.diff.pair import Difference, Found, Link, Pair, Place, View, verb
from toolschema.schema.merge import as_node, item_of, member_of
from toolschema.schema.node import Node, is_any, is_never
from toolschema.values import Json


def item_differences(old: Case, new: Case, view: View) -> Iterator[Found]:
    """Compare the items of two array cases."""
    longest = min(span(old)[1], span(new)[1])
    fixed = max(len(case.node.get("prefixItems", ())) for case in (old, new))
    for index in range(int(min(fixed + 1, longest))):
        pair = Pair(item_of(old.node, index), item_of(new.node, index), view)
        yield Link(pair, f"[{index}]" if index < fixed else "[]")
    was, now = (case.node.get("uniqueItems", False) for case in (old, new))
    if was != now and longest > 1:
        place = Place(new.node.path_of("uniqueItems"))
        yield Difference(view.kind(now), "`uniqueItems` changed", place, was, now)


def member_differences(old: Case, new: Case, view: View) -> Iterator[Found]:
    """Compare the properties of two object cases."""
    before, after = _declared(old.node), _declared(new.node)
    written_before, written_after = _declared(old.written), _declared(new.written)
    was_required, is_required = (dict.fromkeys(c.node.get("required", ())) for c in (old, new))
    named = [*new.node.get("properties", ()), *old.node.get("properties", ())]
    for name in dict.fromkeys([*named, *is_required, *was_required]):
        pair = Pair(member_of(old.node, name), member_of(new.node, name), view)
        step = _step(name)
        was, now = name in was_required, name in is_required
        is_dropped = name in written_before and name not in written_after
        is_kept = (name in before) == (name in after) and not is_dropped
        if is_kept or view.is_literal or _is_map(new.node):
            yield Link(pair, step)
        elif name in before:
            place = Place(before[name].path, is_old=True)
            yield Difference("breaking", "removed", place, _as_written(before[name]), subpath=step)
            continue
        else:
            yield _added(pair, after[name], now and not was, step)
            if not was:
                continue
        if was != now:
            message = "is now required" if now else "is no longer required"
            place = Place(after[name].path if name in after else new.node.path_of("required"))
            yield Difference(view.kind(now), message, place, _need(was), _need(now), step)
    yield from _order(written_before, written_after, new.node)
    yield from _patterned(old.node, new.node, view)
    yield from _other_keys(old, new, view)


def _declared(node: Node) -> dict[str, Node]:
    return {name: s for name, s in node.get("properties", {}).items() if not is_never(s)}


def _is_map(node: Node) -> bool:
    return "properties" not in node and not is_never(_rest(node))


def _rest(node: Node) -> Node:
    return as_node(node.get("additionalProperties", True), node)


def _step(name: str) -> str:
    is_plain = name.replace("-", "_").replace("$", "_").isidentifier()
    return f".{name}" if is_plain else f"[{json.dumps(name, ensure_ascii=False)}]"


def _need(is_required: bool) -> str:
    return "required" if is_required else "optional"


def _as_written(member: Node) -> Json:
    return member.source if member else {}


def _added(pair: Pair, member: Node, is_required: bool, step: str) -> Difference:
    message = f"added, {_need(is_required)}"
    added = Difference("safe", message, Place(member.path), new=_as_written(member), subpath=step)
    if is_required and pair.view.old_is_writer:
        return added._replace(kind="breaking")
    clash = (
        "any call could already use this key"
        if pair.view.old_is_writer
        else "the old schema ruled it out"
    )
    return added._replace(
        kind="breaking", message=f"{message}, but {clash}", proofs=(pair,), if_proved=added
    )


def _order(before: dict[str, Node], after: dict[str, Node], new: Node) -> Iterator[Difference]:
    was, now = [n for n in before if n in after], [n for n in after if n in before]
    if was != now:
        place = Place(new.path_of("properties"))
        yield Difference("behavioural", "properties reordered", place, was, now)


def _patterned(old: Node, new: Node, view: View) -> Iterator[Found]:
    before, after = (node.get("patternProperties", {}) for node in (old, new))
    (writer, ours), (reader, theirs) = view.writer_first((old, before), (new, after))
    for pattern in {**after, **before}:
        step = f"./{pattern}/"
        if pattern in before and pattern in after:
            yield Link(Pair(before[pattern], after[pattern], view), step)
            continue
        if pattern in ours:
            needs = [(ours[pattern], _rest(reader))]
        else:  # a key that matches it may have matched any other
            needs = [(schema, theirs[pattern]) for schema in (_rest(writer), *ours.values())]
        was, now = (_as_written(s[pattern]) if pattern in s else ABSENT for s in (before, after))
        place = Place(new.path_of("patternProperties"))
        safe = Difference("safe", f"key pattern {verb(was, now)}", place, was, now, step)
        kind: Kind = "unknown" if ours and theirs else "breaking"
        proofs = tuple(Pair(*view.writer_first(*need), view) for need in needs)
        yield safe._replace(kind=kind, proofs=proofs, if_proved=safe)


def _other_keys(old: Case, new: Case, view: View) -> Iterator[Found]:
    before, after = _rest(old.node), _rest(new.node)
    was, now = _written_rest(old), _written_rest(new)
    place = Place(new.written.path_of("additionalProperties"))
    if not is_never(before) and not is_never(after):
        yield Link(Pair(before, after, view), ".*")
    elif is_never(before) != is_never(after) and (view.old_is_writer or was != now):
        message = f"{'no longer' if is_never(after) else 'now'} allows undeclared keys"
        yield Difference(view.kind(is_never(after)), message, place, was, now)
    elif was != now:
        yield Difference("safe", f"`additionalProperties` {verb(was, now)}", place, was, now)


def _written_rest(case: Case) -> Json:
    if "additionalProperties" not in case.written:
        return ABSENT
    rest = _rest(case.written)
    return False if is_never(rest) else is_any(rest) or rest.source
