"""A field of a tool, other than its name and parameters, that a vendor refuses."""

from collections.abc import Iterator

from toolschema.findings.problem import Problem
from toolschema.lint.sent import is_own_file
from toolschema.lint.spelling import meant_field
from toolschema.schema.keywords import IGNORE_KEY
from toolschema.schema.model import Schema
from toolschema.schema.node import types_of
from toolschema.source.edit import Fix, Remove
from toolschema.spec.model import Tool
from toolschema.targets.fields import field_problems, fields_for, foreign_keys, is_called_by_code
from toolschema.targets.profile import Profile
from toolschema.targets.verdict import verdict

SEVERITY = "error"
_LOSES_LIST = "may drop this tool, or the server's whole list"


def check_sent(tool: Tool, profile: Profile) -> Iterator[Problem]:
    yield from field_problems(tool, profile)
    yield from _description(tool, profile)
    if is_own_file(tool, profile):
        yield from _keys(tool, profile)
    if tool.returns and profile.fields["returns"] == "accepted":
        yield from _returns(tool.returns, profile)
    if profile.strict and is_called_by_code(tool, profile):
        yield from verdict(
            profile.constructs["strict-code-caller"],
            tool.place("allowed_callers"),
            "code execution may call this tool, and it is strict",
            "allow only the `direct` caller, or turn `strict` off",
        )


def check_request(tools: list[Tool], target: Profile) -> Iterator[Problem]:
    deferred = [tool for tool in tools if fields_for(tool, target).get("defer_loading") is True]
    if not deferred:
        return
    built_ins = [entry.name for spec in {tool.spec for tool in tools} for entry in spec.built_ins]
    path, found = deferred[0].place("defer_loading"), []
    if len(deferred) == len(tools) and not built_ins:
        cause, help = "every tool is deferred", "keep one loaded, such as the tool-search tool"
        found += verdict(target.constructs["all-deferred"], path, cause, help)
    if not any(name.startswith("tool_search") for name in built_ins):
        cause, help = "no tool can load this deferred one", "add a `tool_search` tool"
        found += verdict(target.constructs["deferred-without-search"], path, cause, help)
    for problem in found:
        problem.tool = deferred[0]
        yield problem


def _description(tool: Tool, profile: Profile) -> list[Problem]:
    statuses, path, help = profile.constructs, (*tool.path, "description"), "describe the tool"
    if "description" not in tool.entry:
        cause = f"`{tool.name}` has no description"
        return verdict(statuses["no-description"], tool.place("name"), cause, help)
    if tool.entry["description"] is None:
        return verdict(statuses["null-description"], path, "the description is null", help)
    if tool.description == "":
        return verdict(statuses["empty-description"], path, "the description is empty", help)
    return []


def _keys(tool: Tool, profile: Profile) -> Iterator[Problem]:
    faulty = {fault.path for fault in tool.faults}
    for key, status, cause, help in foreign_keys(tool, profile):
        path, fix = (*tool.path, key), None
        if key == IGNORE_KEY:
            help = "this file is sent as it is: use `ignore` in the config, or a baseline"
        elif key in ("strict", "type"):
            fix = Fix((Remove(path),), safe=False)
        if path not in faulty and not meant_field(key, tool):
            yield from verdict(status, path, cause, help, fix)


def _returns(schema: Schema, profile: Profile) -> Iterator[Problem]:
    root, statuses = schema.root, profile.constructs
    if types_of(root) != ["object"] and not schema.faults:
        cause = "the output schema does not say `type: object`"
        help = "return an object, with this value as one of its properties"
        yield from verdict(
            statuses["non-object-returns"], root.path, cause, help, None, _LOSES_LIST
        )
    if schema.is_old_draft:
        cause, path = "the output schema names an older draft", root.place("$schema")
        help = "remove `$schema`, so that it is read as 2020-12"
        yield from verdict(statuses["old-draft-returns"], path, cause, help, None, _LOSES_LIST)
