"""`x-toolschema-ignore`, on a file, a tool or a schema node."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from toolschema.findings.problem import Problem
from toolschema.lint.rules import all_rules
from toolschema.lint.settings import Settings
from toolschema.schema.keywords import IGNORE_KEY
from toolschema.source.document import Document
from toolschema.source.edit import Fix, Remove
from toolschema.spec.model import Spec, Tool
from toolschema.values import Json, KeyPath
from toolschema.wording import closest, did_you_mean, shown


@dataclass
class _Directive:
    """One rule name in an ignore list. `is_alone` if the list has no other."""

    rule: Json
    path: KeyPath
    tool: Tool | None
    is_alone: bool
    is_used: bool = False


class Suppressions:
    def __init__(self, specs: Sequence[Spec]) -> None:
        self._scopes = {spec.document: _Scopes(spec) for spec in specs}

    def silences(self, document: Document, problem: Problem) -> bool:
        """A finding about several tools is also silenced if all the others ask for that."""
        if self._scopes[document].cover(problem.rule, problem.path, problem.tool):
            return True
        others = [self._scopes[t.document].cover(problem.rule, t.path, t) for t in problem.related]
        return bool(others) and all(others)

    def audit(self, spec: Spec, settings: Settings) -> Iterator[Problem]:
        """The misspelt and the unused. Call it after every problem has been through `silences`."""
        scopes = self._scopes[spec.document]
        found = [*scopes.misspelt_keys]
        for directives in scopes.directives.values():
            found += filter(None, (_verdict(directive, settings) for directive in directives))
        return (problem for problem in found if problem.rule in settings.rules)


class _Scopes:
    """The ignore lists of one file, by the path that each covers."""

    def __init__(self, spec: Spec) -> None:
        self.directives: dict[KeyPath, list[_Directive]] = {}
        self.misspelt_keys: list[Problem] = []
        if spec.document.text and "toolschema" not in spec.document.text:
            return
        for holder in spec.holders:
            self._read(holder.value, holder.path, None)
        for tool in spec.tools:
            self._read(tool.entry, tool.path, tool)
            for schema in tool.schemas:
                for node in schema.nodes:
                    self._read(node.source, node.path, tool)

    def cover(self, rule: str, path: KeyPath, tool: Tool | None) -> bool:
        if not self.directives:
            return False
        scopes = [path[:length] for length in range(len(path), -1, -1)]
        # A tool's list also covers the shared definitions that it uses.
        for scope in [*scopes, tool.path] if tool else scopes:
            for directive in self.directives.get(scope, ()):
                if directive.rule == rule:
                    directive.is_used = True
                    return True
        return False

    def _read(self, mapping: Json, scope: KeyPath, tool: Tool | None) -> None:
        for key in mapping if isinstance(mapping, dict) else ():
            names, path = mapping[key], (*scope, key)
            if key == IGNORE_KEY and isinstance(names, list):
                self.directives[scope] = [
                    _Directive(name, (*path, index), tool, len(names) == 1)
                    for index, name in enumerate(names)
                ]
            elif key == IGNORE_KEY and names is not None:
                self.directives[scope] = [_Directive(names, path, tool, True)]
            elif key != IGNORE_KEY and "toolschema" in key and closest(key, [IGNORE_KEY]):
                message, help = f"`{key}` silences nothing", f"did you mean `{IGNORE_KEY}`?"
                problem = Problem(path, message, help, tool=tool, rule="invalid-ignore")
                self.misspelt_keys.append(problem)


def _verdict(directive: _Directive, settings: Settings) -> Problem | None:
    name, path, tool = directive.rule, directive.path, directive.tool
    if not isinstance(name, str):
        message = f"{shown(name)} is not a rule's name, so it silences nothing"
        help = f"write `{IGNORE_KEY}: [RULE]`"
        return Problem(path, message, help, tool=tool, rule="invalid-ignore")
    if name not in all_rules():
        message = f"`{name}` is not a rule, so it silences nothing"
        help = did_you_mean(name, all_rules())[2:] or "`toolschema rules` lists the names"
        return Problem(path, message, help, tool=tool, rule="invalid-ignore")
    rule = settings.rules.get(name)
    # A run with other targets than the project's cannot tell whether a vendor rule would fire.
    if directive.is_used or not rule or (rule.is_about_vendors and settings.targets_are_explicit):
        return None
    whole_list = path[: path.index(IGNORE_KEY, len(path) - 2) + 1]
    fix = Fix((Remove(whole_list if directive.is_alone else path),))
    message = f"`{name}` finds nothing here to silence"
    return Problem(path, message, "remove it", fix, tool, rule="unused-ignore")
