"""Changes to keywords that cannot be compared like bounds: patterns, formats, `if` and `not`.

A change is safe if the writer's schema provably implies each condition of the reader's. It is
breaking if a sample value of the writer's fails one. Otherwise we cannot tell.
"""

from collections.abc import Iterator
from fractions import Fraction
from itertools import zip_longest

from toolschema.diff.cases import Case, Side, conjuncts
from toolschema.diff.change import ABSENT, Kind
from toolschema.diff.pair import Claim, Difference, Place, View, verb
from toolschema.diff.samples import samples
from toolschema.schema.formats import FORMATS
from toolschema.schema.keywords import BY_TYPE, PROPERTY_KEYWORDS, TYPE_SPECIFIC
from toolschema.schema.kinds import are_exclusive
from toolschema.schema.merge import as_node, flatten, member_of
from toolschema.schema.node import Keywords, Node, is_any, is_never, walk
from toolschema.values import Json, compact, hash_key
from toolschema.wording import short_json

_COMPANIONS = {"if": ("then", "else"), "contains": ("minContains", "maxContains")}
_BY_KEY = ("dependentRequired", "dependentSchemas")
_KEYWORDS = (
    "pattern",
    "format",
    "multipleOf",
    "propertyNames",
    "not",
    "oneOf",
    *_COMPANIONS,
    *_BY_KEY,
)
_CONTEXT_DEPENDENT = ("unevaluatedProperties", "unevaluatedItems")


def condition_differences(old: Case, new: Case, view: View) -> Iterator[Difference]:
    """Compare the conditions of two cases, keyword by keyword."""
    present = {keyword for case in (old, new) for p in conjuncts(case.written) for keyword in p}
    for keyword in filter(present.__contains__, _KEYWORDS):
        if _applies(keyword, old.kind):
            before, after = _conditions(old, keyword), _conditions(new, keyword)
            for was, now in _matched(keyword, before, after):
                yield from _difference(keyword, was, now, old, new, view)
    yield from _context_dependent_differences(old, new, view)


def _applies(keyword: str, kind: str) -> bool:
    if keyword == "format":
        return kind == "string"
    return keyword not in TYPE_SPECIFIC or keyword in BY_TYPE[kind]


def _conditions(case: Case, keyword: str) -> list[Node]:
    found = []
    for part in conjuncts(case.written):
        if keyword in _BY_KEY:
            found += [part.derive({keyword: {k: v}}) for k, v in part.get(keyword, {}).items()]
        elif keyword in part and (keyword != "format" or part[keyword] in FORMATS):
            group = (keyword, *_COMPANIONS.get(keyword, ()))
            found.append(part.derive({k: part[k] for k in group if k in part}))
    return found


def _matched(
    keyword: str, before: list[Node], after: list[Node]
) -> Iterator[tuple[Node | None, Node | None]]:
    """Pair old and new conditions: those with the same test or key, then the rest in order."""

    def subject(node: Node) -> object:
        return hash_key([*node[keyword]] if keyword in _BY_KEY else node[keyword])

    waiting: dict[object, list[Node]] = {}
    for node in before:
        waiting.setdefault(subject(node), []).append(node)
    added = []
    for node in after:
        if same := waiting.get(subject(node)):
            yield same.pop(0), node
        else:
            added.append(node)
    yield from zip_longest([node for nodes in waiting.values() for node in nodes], added)


def _difference(
    keyword: str, was: Node | None, now: Node | None, old: Case, new: Case, view: View
) -> Iterator[Difference]:
    if was and now and _text(was, view.old) == _text(now, view.new):
        return
    values = _value(keyword, was), _value(keyword, now)
    place = Place((now or new.written).path_of(keyword))
    subject = "overlapping `oneOf`" if keyword == "oneOf" else f"`{keyword}`"
    result = Difference("safe", f"{subject} {verb(*values)}", place, *values)
    if was and now and (backwards := _claims(keyword, was, now, not view.old_is_writer)):
        reworded = _prose(was, view.old) != _prose(now, view.new)
        remark = result._replace(kind="behavioural", message=f"description in {subject} changed")
        result = result._replace(proofs=backwards, if_proved=remark if reworded else None)
    writer, demand = view.of_writer(old, new), view.of_reader(was, now)
    if demand is None or _is_implied(keyword, demand, writer, view):
        yield result
        return
    kind: Kind = "unknown"
    message = result.message
    for value in samples(writer, view.writer):
        if not view.reader.fits(demand, value):
            fate = "no longer fits" if view.old_is_writer else "now fits"
            kind, message = "breaking", f"{message}: `{short_json(value)}` {fate}"
            break
    claims = _claims(keyword, was, now, view.old_is_writer) if was and now else ()
    yield Difference(kind, message, place, *values, proofs=claims, if_proved=result)


def _claims(keyword: str, old: Node, new: Node, old_is_writer: bool) -> tuple[Claim, ...]:
    """List what would prove that the writer's condition implies the reader's, if anything."""

    def along(name: str) -> Claim:
        first, second = (as_node(side.get(name, True), side) for side in (old, new))
        return Claim(first, second, old_is_writer)

    def alike(first: Node, second: Node) -> tuple[Claim, Claim]:
        return Claim(first, second, True), Claim(first, second, False)

    before, after = old[keyword], new[keyword]
    match keyword:
        case "propertyNames":
            return (along(keyword),)
        case "not":
            return (Claim(before, after, not old_is_writer),)
        case "if":
            return (*alike(before, after), along("then"), along("else"))
        case "contains" if old.without(keyword) == new.without(keyword):
            return alike(before, after) if "maxContains" in old else (along(keyword),)
        case "oneOf" if len(before) == len(after):
            return tuple(claim for two in zip(before, after, strict=True) for claim in alike(*two))
        case "dependentSchemas" if before.keys() == after.keys():
            return tuple(Claim(before[name], after[name], old_is_writer) for name in before)
    return ()


def _is_implied(keyword: str, demand: Node, writer: Case, view: View) -> bool:
    """Whether the rest of the writer already implies the reader's condition."""
    wanted, node = demand[keyword], writer.node

    def rules_out(schema: Node) -> bool:
        return are_apart(writer, schema, view)

    match keyword:
        case "multipleOf":
            steps = [c[keyword] for c in _conditions(writer, keyword)]
            steps += [1] if writer.kind == "integer" else []
            return any(Fraction(str(step)) % Fraction(str(wanted)) == 0 for step in steps)
        case "not":
            return rules_out(wanted)
        case "if":
            is_idle = is_any(demand.get("then", True)) or rules_out(wanted)
            return is_idle and is_any(demand.get("else", True))
        case "oneOf":
            return sum(not rules_out(branch) for branch in wanted) < 2
        case "propertyNames" if node.get("additionalProperties") is False:
            names = node.get("properties", ())
            return "patternProperties" not in node and all(
                view.reader.fits(wanted, name) for name in names
            )
        case "propertyNames":
            return is_any(wanted.without("type")) and view.reader.fits(wanted, "")
        case "dependentRequired" | "dependentSchemas":
            [(name, needs)] = wanted.items()
            given = {name, *node.get("required", ()), *node.get(_BY_KEY[0], {}).get(name, ())}
            is_met = given >= set(needs) if isinstance(needs, list) else is_any(needs)
            return is_met or is_never(member_of(node, name))
    return False


def are_apart(writer: Case, reader: Node, view: View) -> bool:
    """Whether it is certain that no value fits both a writer case and a reader schema."""
    ours = {**_outline(writer.node, view.writer), "type": writer.kind}
    return are_exclusive([ours, _outline(reader, view.reader)], {})


def _outline(schema: Node, side: Side, depth: int = 0) -> Keywords:
    """Reduce a schema to a looser one without `$ref`, to compare it across versions."""
    flat = flatten(schema, side.definitions)
    outline = {k: flat[k] for k in ("type", "enum", "const", "required") if k in flat}
    if depth == 0 and "patternProperties" not in flat:
        members = flat.get("properties", {})
        outline["properties"] = {name: _outline(s, side, 1) for name, s in members.items()}
        outline["additionalProperties"] = flat.get("additionalProperties") is not False
    return {"not": {}} if is_never(flat) else outline


def _context_dependent_differences(old: Case, new: Case, view: View) -> Iterator[Difference]:
    """Report any change near a keyword, such as `unevaluatedItems`, that depends on others."""
    was, now = _context_dependent_keyword(old), _context_dependent_keyword(new)
    if (was or now) and _text(old.written, view.old) != _text(new.written, view.new):
        keyword = now or was
        kind: Kind = "unknown" if view.of_reader(was, now) else "safe"
        values = old.constraints, new.constraints
        place = Place(new.written.path_of(keyword))
        yield Difference(kind, f"changed in or around `{keyword}`", place, *values)


def _context_dependent_keyword(case: Case) -> str:
    own, *unmerged = conjuncts(case.written)
    found = [
        keyword for keyword in _CONTEXT_DEPENDENT for part in (own, *unmerged) if keyword in part
    ]
    found += [
        "patternProperties" for part in unmerged if not part.keys().isdisjoint(PROPERTY_KEYWORDS)
    ]
    return next((keyword for keyword in found if keyword in BY_TYPE[case.kind]), "")


def _text(node: Node, side: Side) -> str:
    """Serialise a node together with the definitions that it reaches."""
    refs = [schema["$ref"] for schema in walk([node], side.definitions) if "$ref" in schema]
    return compact([node, {ref: side.definitions[ref] for ref in refs}])


def _prose(node: Node, side: Side) -> list[str]:
    return [s["description"] for s in walk([node], side.definitions) if "description" in s]


def _value(keyword: str, condition: Node | None) -> Json:
    if condition is None:
        return ABSENT
    return dict(condition) if keyword in _COMPANIONS else condition[keyword]
