"""Changes to the types, the listed values and the alternatives that a schema allows."""

from collections.abc import Iterator
from typing import Protocol

from toolschema.diff.bounds import span
from toolschema.diff.cases import Allowed, Case, Side
from toolschema.diff.change import ABSENT, Kind
from toolschema.diff.conditions import are_apart
from toolschema.diff.pair import Difference, Found, Link, Pair, Place, View
from toolschema.diff.partners import rank_partners, tags_of
from toolschema.diff.samples import samples
from toolschema.schema.keywords import TYPES
from toolschema.schema.kinds import ALL_KINDS, as_types
from toolschema.values import Json, json_type
from toolschema.wording import join_code, short_json, shorten

_MAX_TRIED = 8


class Judge(Protocol):
    """What this module needs from the comparison that it is part of."""

    def seems_harmless(self, pair: Pair) -> bool: ...

    def spend(self, steps: int) -> None: ...


def alternative_differences(
    old: Allowed, new: Allowed, view: View, judge: Judge
) -> Iterator[Found]:
    """Compare the types, the enum values and the union branches of two schemas."""
    lost, gained = _unmatched(old, new, view.new), _unmatched(new, old, view.old)
    if old.cases or new.cases:
        lost_kinds, gained_kinds = old.kinds - new.kinds, new.kinds - old.kinds
        yield from _type_differences(old, new, view)
        lost = [value for value in lost if json_type(value) not in lost_kinds]
        gained = [value for value in gained if json_type(value) not in gained_kinds]
    yield from _value_differences(old, new, lost, gained, view)
    for kind in TYPES:
        before, after = old.of_kind(kind), new.of_kind(kind)
        if before and after:
            yield from _branch_differences(before, after, view.of_reader(old, new), view, judge)
        elif (before or after) and kind in old.kinds & new.kinds:
            yield from _enum_added_or_removed(kind, old, new, view)


def _unmatched(ours: Allowed, theirs: Allowed, their_side: Side) -> list[Json]:
    """List our enum values that the other version refuses."""
    return [value for value in ours.values.values() if not their_side.accepts(theirs, value)]


def _type_differences(old: Allowed, new: Allowed, view: View) -> Iterator[Difference]:
    lost, gained = old.kinds - new.kinds, new.kinds - old.kinds
    if lost or gained:
        is_harmful = view.of_writer(lost, gained)
        message = f"type {'changed' if lost and gained else 'narrowed' if lost else 'widened'}"
        place = Place(new.node.path_of("type"))
        yield Difference(
            "breaking" if is_harmful else "safe", message, place, *_type_names(old, new)
        )


def _type_names(*sides: Allowed) -> Iterator[Json]:
    for side in sides:
        names = ["any"] if side.kinds == ALL_KINDS else as_types(side.kinds)
        yield names[0] if len(names) == 1 else names


def _value_differences(
    old: Allowed, new: Allowed, lost: list[Json], gained: list[Json], view: View
) -> Iterator[Difference]:
    was, now = _enum_values(old), _enum_values(new)
    for values, lead in ((lost, "no longer allows"), (gained, "now also allows")):
        if values:
            message = (
                f"{lead} {join_code(map(short_json, values), 'or' if values is lost else 'and')}"
            )
            yield Difference(view.kind(values is lost), message, _enum_place(new), was, now)
    if _shared_order(old, new) != _shared_order(new, old):
        yield Difference("behavioural", "values reordered", _enum_place(new), was, now)


def _shared_order(ours: Allowed, theirs: Allowed) -> list[object]:
    """List the enum values that both versions have, in our order."""
    return [
        key
        for key, value in ours.values.items()
        if key in theirs.values and not isinstance(value, bool | None)
    ]


def _enum_values(allowed: Allowed) -> Json:
    """List the enum values, leaving out those that a boolean or null type brings along."""
    values = list(allowed.values.values())
    if allowed.cases:
        values = [value for value in values if not isinstance(value, bool | None)]
    return values or ABSENT


def _enum_place(allowed: Allowed) -> Place:
    return Place(allowed.node.path_of("const" if "const" in allowed.node else "enum"))


def _enum_added_or_removed(
    kind: str, old: Allowed, new: Allowed, view: View
) -> Iterator[Difference]:
    """Report a type whose values are an enum in one version and free in the other."""
    is_narrower = bool(old.of_kind(kind))
    without_enum, with_enum = (old, new) if is_narrower else (new, old)
    if kind == "integer" and all(
        _is_covered_by_values(case, with_enum) for case in without_enum.of_kind(kind)
    ):
        return
    message = f"is {'now' if is_narrower else 'no longer'} limited to listed values"
    yield Difference(
        view.kind(is_narrower), message, _enum_place(new), _enum_values(old), _enum_values(new)
    )


def _is_covered_by_values(case: Case, with_enum: Allowed) -> bool:
    """Whether an enum lists every integer in the range of `case`."""
    least, most = span(case)
    return most - least < len(with_enum.values) and all(
        number in with_enum.values for number in range(int(least), int(most) + 1)
    )


def _branch_differences(
    before: list[Case], after: list[Case], reader_union: Allowed, view: View, judge: Judge
) -> Iterator[Found]:
    """Pair each case of the writer with one of the reader, and compare them."""
    writers, readers = view.writer_first(before, after)
    if len(writers) == len(readers) == 1:
        yield Link(Pair(before[0], after[0], view))
        return
    ranked = rank_partners(writers, readers, view, judge.spend)
    unpaired, partners = dict.fromkeys(readers), {}
    for writer, candidates in ranked.items():
        if partner := next((reader for reader in candidates if reader in unpaired), None):
            partners[writer] = partner
            del unpaired[partner]
    for writer in writers:
        yield from _one_branch_differences(
            writer, partners.get(writer), ranked[writer], reader_union, view, judge
        )
    for reader in unpaired:
        yield _unpaired(reader, "safe", not view.old_is_writer, view)


def _one_branch_differences(
    writer: Case,
    partner: Case | None,
    candidates: list[Case],
    reader_union: Allowed,
    view: View,
    judge: Judge,
) -> Iterator[Found]:
    """Compare one of the writer's cases with its partner among the reader's, if it has one."""

    def pair(reader: Case) -> Pair:
        return Pair(*view.writer_first(writer, reader), view)

    if partner and judge.seems_harmless(pair(partner)):
        yield Link(pair(partner))
        return
    # The partner refuses some of its values, but another of the reader's cases may take them.
    others = [t for t in candidates if t is not partner and not are_apart(writer, t.node, view)]
    judge.spend(len(candidates))
    at_worst: Kind = "breaking"
    if substitute := next((t for t in others[:_MAX_TRIED] if judge.seems_harmless(pair(t))), None):
        # One seems to take them all. That is a guess, so it is reported unless it can be proved.
        at_worst, place = "behavioural", Place(writer.written.path, view.old_is_writer)
        yield Difference("unknown", "alternative changed", place, proofs=(pair(substitute),))
    elif others and all(view.reader.accepts(reader_union, v) for v in samples(writer, view.writer)):
        at_worst = "unknown"  # several may share them out, since no sample is refused
    if partner:
        yield Link(pair(partner), at_worst=at_worst)
    else:
        yield _unpaired(writer, "safe" if substitute else at_worst, view.old_is_writer, view)


def _unpaired(case: Case, kind: Kind, is_old: bool, view: View) -> Difference:
    tags = tags_of(case, view.old if is_old else view.new)
    label = "".join(f" with `{name}: {shorten(tag)}`" for name, tag in list(tags.items())[:1])
    message = f"alternative{label} {'removed' if is_old else 'added'}"
    values = (case.constraints, ABSENT) if is_old else (ABSENT, case.constraints)
    return Difference(kind, message, Place(case.written.path, is_old), *values)
