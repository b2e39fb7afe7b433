"""Vendor fields of a tool: which a target gets, and which combinations it refuses."""

import re
from collections.abc import Iterator
from functools import cache

from toolschema.diagnostics import Diagnostic
from toolschema.rule_names import RuleName
from toolschema.schema.node import types_of, walk
from toolschema.spec.fields import FIELD_OF
from toolschema.spec.model import Tool
from toolschema.targets.constructs import Construct
from toolschema.targets.diagnose import vendor_diagnostics
from toolschema.targets.limits import excesses
from toolschema.targets.target import ANY_OTHER, SEVERITY_AS_IS, Status, Target
from toolschema.targets.vendors.recognition import tool_keys
from toolschema.values import Json, KeyPath
from toolschema.wording import join_code, short_json

_HEADER = "x-mcp-header"
_HTTP_TOKEN = r"[A-Za-z0-9!#$%&'*+.^_`|~-]+"


def fields_for(tool: Tool, target: Target) -> dict[str, Json]:
    """Return those of the tool's vendor fields that this target has."""
    return {
        name: value for name, value in tool.extras.items() if _accepts_field(name, value, target)
    }


@cache
def schema_fields(target: Target) -> dict[str, str]:
    """Map each of the target's fields that holds an output schema to that schema's dialect."""
    facts = (fact for fact in target.facts if "dialect" in fact.detail)
    return {name: fact.detail["dialect"] for fact in facts for name in fact.of}


def is_called_by_code(tool: Tool, target: Target) -> bool:
    if "allowed_callers" not in tool.extras:
        return False
    return any(caller != "direct" for caller in fields_for(tool, target).get("allowed_callers", ()))


def field_diagnostics(tool: Tool, target: Target) -> Iterator[Diagnostic]:
    """Report the conflicts among a tool's fields. Only its author can say which to keep."""
    if "description-length" in target.limits:
        yield from description_length_diagnostics(tool, target)
    for construct, path, cause, help in _conflicts(tool, target):
        status = target.constructs[construct]
        consequence = "will drop this tool" if construct == Construct.INVALID_HEADER else ""
        for diagnostic in vendor_diagnostics(
            target, status, path, cause, help, consequence=consequence
        ):
            yield diagnostic._replace(rule=RuleName.INVALID_FIELD)


def description_length_diagnostics(tool: Tool, target: Target) -> Iterator[Diagnostic]:
    """Report a description that is over the target's limit. Convert never cuts one."""
    for excess in excesses({"description-length": len(tool.description or "")}, target):
        cause = f"the description of `{tool.name}` has {excess.amount:,} characters"
        consequence = ""
        if excess.status == "ignored":
            consequence = f"will silently drop all but the first {excess.most:,}"
        help = f"keep it within {excess.most:,} characters, with what matters most first"
        for diagnostic in vendor_diagnostics(
            target, excess.status, tool.path_of("description"), cause, help, None, consequence
        ):
            yield diagnostic._replace(rule=RuleName.INVALID_FIELD)


def unexpected_keys(tool: Tool, target: Target) -> Iterator[tuple[str, Status, str, str]]:
    """Yield each key of a tool that the target's format lacks, with a status, cause and remedy."""
    envelope, status = tool_keys(target.input_format), target.fields[ANY_OTHER]
    own = envelope.keys
    for key, value in tool.entry.items():
        if key == "inputSchema" == own[0] and tool.path_of("parameters")[-1] == key:
            yield key, status, "the schema is not under `json`", "write `inputSchema: {json: ...}`"
        elif value is None or key in ("name", "description", *own):
            continue
        elif FIELD_OF.get(key) == "parameters":
            schema_status = status if status in SEVERITY_AS_IS else "ignored"
            yield key, schema_status, f"the schema is under `{key}`", f"put it under `{own[0]}`"
        elif key in envelope.written_elsewhere:
            help = "keep the tool in a spec, and send what `toolschema convert` writes"
            yield key, status, f"a tool in this envelope has no field `{key}`", help
        elif key in tool.extras and target.fields[key] == "accepted":
            if not _accepts_field(key, value, target):
                known = join_code(target.facts_for("fields", key)[0].detail["values"], "or")
                yield key, status, f"`{key}` is {short_json(value)}", f"list only {known}"
        elif key != "type" or value != envelope.type_tag:
            spellings = [name for name in own if FIELD_OF[name] == FIELD_OF.get(key)]
            help = (
                f"write `{spellings[0]}`"
                if spellings
                else "remove it, as `toolschema convert` does"
            )
            yield key, status, f"a tool in this envelope has no field `{key}`", help


def _accepts_field(name: str, value: Json, target: Target) -> bool:
    if target.fields[name] != "accepted":
        return False
    # Two vendors can have one field with different values.
    facts = target.facts_for("fields", name)
    known = [fact.detail["values"] for fact in facts if "values" in fact.detail]
    return not known or (isinstance(value, list) and all(item in known[0] for item in value))


def _conflicts(tool: Tool, target: Target) -> Iterator[tuple[Construct, KeyPath, str, str]]:
    if tool.is_deferred and fields_for(tool, target).keys() >= {"defer_loading", "cache_control"}:
        cause = "this tool has both `defer_loading` and `cache_control`"
        help = "move `cache_control` to a tool that stays loaded"
        yield Construct.DEFERRED_AND_CACHED, tool.path_of("cache_control"), cause, help
    if is_called_by_code(tool, target) and tool.parameters.recursive:
        cause = "code execution may call this tool, and its schema is recursive"
        help = "allow only the `direct` caller, or remove the recursion"
        yield Construct.RECURSIVE_CODE_CALLER, tool.path_of("allowed_callers"), cause, help
    if Construct.INVALID_HEADER in target.unsupported:
        for path, cause in _bad_headers(tool):
            yield Construct.INVALID_HEADER, path, cause, f"mend or remove `{_HEADER}`"


def _bad_headers(tool: Tool) -> Iterator[tuple[KeyPath, str]]:
    marked = [node for node in tool.parameters.nodes if _HEADER in node]
    if not marked:
        return
    reachable = set(map(id, walk([tool.parameters.root], keywords=("properties",))))
    taken = set()
    for node in marked:
        name, path = node[_HEADER], node.path_of(_HEADER)
        if not isinstance(name, str) or not re.fullmatch(_HTTP_TOKEN, name):
            yield path, f"{short_json(name)} is not an HTTP header name"
        elif name.lower() in taken:
            yield path, f"the header `{name}` is given twice"
        elif types_of(node) not in (["string"], ["integer"], ["boolean"]):
            yield path, f"`{_HEADER}` is not on a string, integer or boolean"
        elif id(node) not in reachable:
            yield path, f"`{_HEADER}` is not reached through `properties` alone"
        taken.add(str(name).lower())
