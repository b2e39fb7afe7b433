"""A tool set converted for one target, and the way back for its calls."""

from collections.abc import Collection, Iterable, Sequence
from copy import deepcopy
from typing import Any

from toolschema.calls.call import Call, InvalidCall
from toolschema.calls.decode import ToolCodec
from toolschema.convert.result import ConversionResult
from toolschema.diagnostics import Effect
from toolschema.errors import Error, UsageError
from toolschema.findings import Finding, merge_findings
from toolschema.spec.model import Tool
from toolschema.targets.catalogue import load_target
from toolschema.targets.target import Target
from toolschema.targets.vendors.registry import adapter_for, calls_in
from toolschema.targets.vendors.shapes import RawCall, Result, output_data
from toolschema.targets.vendors.tool_choice import CHOICES, ToolChoice
from toolschema.wording import closest, did_you_mean, join_code, pluralize

_MOST_NAMES = 20
_LONGEST_NAME = 128
# A model takes a suggestion, so it has to be a slip: `get_ticket` is no answer to `delete_ticket`.
_LIKENESS = 0.85


class ConversionError(Error):
    """A tool that the target would refuse in any form. `findings` has the causes."""

    def __init__(self, message: str, findings: list[Finding]) -> None:
        super().__init__(message, findings)
        self.findings = findings

    def __str__(self) -> str:
        return str(self.args[0])


class Conversion:
    """Made by `ToolSet.convert`."""

    tools: Any
    """Plain JSON data, as `toolschema convert` prints it."""

    def __init__(self, result: ConversionResult) -> None:
        self.result = result  # not part of the public API
        self.tools = result.output
        self._target = result.target
        self._envelope = adapter_for(result.target)
        routes = [
            ToolCodec(plan.tool.name, plan.name, plan.tool.parameters, plan.schema)
            for plan in result.plans
            if plan.schema
        ]
        self._by_name = {route.name: route for route in routes}
        self._by_sent_name = {route.sent_as: route for route in routes}

    @property
    def findings(self) -> list[Finding]:
        """What conversion changed, and which tools it left out."""
        return self.result.findings

    @property
    def outcomes(self) -> list[Effect]:
        """The gravest effect on each tool, in order. Not part of the public API."""
        return [plan.outcome for plan in self.result.plans]

    def request(self, tool_choice: str | None = None, *, parallel: bool = True) -> dict[str, Any]:
        """The part of a request that concerns tools.

        `tool_choice` is "auto", "required", "none" or a tool's name. Raises `UsageError` for a form
        that the vendor lacks.
        """
        choice = ToolChoice(tool_choice, None, parallel)
        if tool_choice is not None and tool_choice not in CHOICES:
            if tool_choice not in self._by_name:
                hint = did_you_mean(tool_choice, [*CHOICES, *self._by_name])
                raise UsageError(f"the tool choice `{tool_choice}` is no tool's name{hint}")
            choice = ToolChoice("required", self._by_name[tool_choice].sent_as, parallel)
        return self._envelope.request(deepcopy(self.tools), choice)

    def decode(self, name: str, arguments: object, id: str | int | None = None) -> Call:
        """A model's call, as checked arguments for the source schema. Raises `InvalidCall`."""
        return _route(self._by_sent_name, name, arguments, id).decode(arguments, id)

    def encode(self, name: str, arguments: object, id: str | int | None = None) -> Call:
        """A call that the source allows, as the model would send it. Raises `InvalidCall`."""
        return _route(self._by_name, name, arguments, id).encode(arguments, id)

    def calls(self, response: object) -> list[Call | InvalidCall]:
        """Every call in an SDK response object or its dict. A bad one is listed, not raised.

        Raises `InputError` for what is not a response from this target's vendor.
        """
        return [self._decoded(raw) for raw in calls_in(response, self._target)]

    def results(
        self, answers: Iterable[InvalidCall | tuple[Call | InvalidCall, object]]
    ) -> list[dict[str, Any]]:
        """The messages that answer one turn's calls.

        Give each call with its output, or with the exception that it raised. An `InvalidCall` may
        stand alone.
        """
        pairs = [(a, a) if isinstance(a, InvalidCall) else a for a in answers]
        results = [self._result(call, output) for call, output in pairs]
        return self._envelope.results(results) if results else []

    def _result(self, call: Call | InvalidCall, output: object) -> Result:
        route = self._by_name.get(call.name) if isinstance(call, Call) else None
        name = route.sent_as if route else call.name
        is_error = isinstance(output, BaseException)
        if is_error and not isinstance(output, InvalidCall):
            # By itself, the text of a KeyError is only the key.
            output = f"{type(output).__name__}: {output}".removesuffix(": ")
        data = output_data(str(output) if is_error else output, call.name)
        return Result(name, call.id, data, is_error, is_known=name in self._by_sent_name)

    def _decoded(self, raw: RawCall) -> Call | InvalidCall:
        if raw.failure:
            return InvalidCall(raw.failure, raw.name, raw.arguments, raw.id)
        try:
            return self.decode(raw.name, raw.arguments, raw.id)
        except InvalidCall as error:
            return error


def convert(
    tools: Sequence[Tool],
    target: str | Target,
    *,
    strict: bool = False,
    reshape: bool = False,
    only: Collection[str] = (),
    skip_invalid: bool = False,
) -> Conversion:
    profile = load_target(target) if isinstance(target, str) else target
    names = {tool.name for tool in tools}
    for name in only:
        if name not in names:
            raise UsageError(f"no tool is named `{name}`{did_you_mean(name, sorted(names))}")
    wanted = set(only) or names
    chosen = [tool for tool in tools if tool.name in wanted]
    result = ConversionResult(chosen, profile, strict=strict, reshape=reshape)
    refused = [plan for plan in result.plans if plan.schema is None]
    if refused and (not skip_invalid or len(refused) == len(chosen)):
        findings = merge_findings(finding for plan in refused for finding in plan.findings)
        first = next(finding for finding in findings if finding.severity == "error")
        message = f"{pluralize(len(refused), 'tool')} cannot be converted for {profile.name}"
        raise ConversionError(
            f"{message}: {first.tool or first.pointer}: {first.message}", findings
        )
    return Conversion(result)


def _route(
    routes: dict[str, ToolCodec], name: str, arguments: object, id: str | int | None
) -> ToolCodec:
    if name in routes:
        return routes[name]
    said = str(name or "")[:_LONGEST_NAME]
    # Models add prefixes such as `functions.`.
    guess = closest(said, routes, _LIKENESS) or closest(said.rpartition(".")[2], routes, _LIKENESS)
    cause = f"There is no tool named `{said}`." if said else "The call names no tool."
    hint = (
        f"Did you mean `{guess}`?"
        if guess
        else f"The tools are {join_code(routes, most=_MOST_NAMES)}."
    )
    raise InvalidCall(f"{cause} {hint}", name, arguments, id)
