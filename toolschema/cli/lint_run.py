"""One run of `toolschema lint`: reading, checking, fixing and the baseline."""

import sys
from collections.abc import Sequence
from pathlib import Path

from toolschema.cli import console
from toolschema.errors import UsageError
from toolschema.files.document import Document
from toolschema.files.write import write_files
from toolschema.findings import Finding
from toolschema.lint.engine import lint_sets
from toolschema.lint.fixes import fix_set
from toolschema.lint.outcome import Outcome
from toolschema.project.config.layers import Layer, Layers
from toolschema.project.config.model import Config
from toolschema.project.discovery import Reader
from toolschema.project.tool_sets import sets_of
from toolschema.render.escape import printable
from toolschema.spec.model import ToolFile
from toolschema.wording import pluralize

_STDIN = "<stdin>"


class Run:
    """Reads the files at once and reports those that it cannot. The methods fill in `outcome`."""

    def __init__(self, config: Config, flags: Layer, paths: Sequence[str], is_hook: bool) -> None:
        self._layers, reader = Layers(config, flags), Reader(config)
        self._specs = reader.changed(paths) if is_hook and paths else reader.given(paths)
        self._sets = sets_of(self._specs, reader, with_siblings=is_hook)
        console.say_skipped(reader.skipped)
        for error in reader.errors:
            console.complain(error)
        if not self._specs and not reader.errors:
            console.say(f"No tools to check in {pluralize(len(paths), 'file')}.")
        tools = sum(len(spec.tools) for spec in self._specs)
        self.outcome = Outcome([], len(self._specs), tools, reader.errors)

    def lint(self) -> None:
        self.outcome.findings = self._findings(self._specs)

    def fix(self, unsafe: bool) -> None:
        documents = self._fixed(unsafe)
        changed = (new for old, new in documents if new is not old and new.name != _STDIN)
        write_files({Path(new.name): new.encode(new.text) for new in changed})
        for _, new in documents:
            if new.name == _STDIN:
                console.write(new.encode(new.text))

    def print_fixes(self, unsafe: bool) -> None:
        from toolschema.lint.formats import patch

        for old, new in self._fixed(unsafe):
            if new is not old:
                paint = console.paint_for(sys.stdout) if sys.stdout.isatty() else None
                console.write(patch.render(old, new, paint))
        if self._specs:
            left = sum(
                bool(f.diagnostic.fix and not f.diagnostic.fix.safe) for f in self.outcome.findings
            )
            more = f", and {left:,} more with --unsafe-fixes" if left and not unsafe else ""
            console.say(f"Would fix {pluralize(self.outcome.fixed, 'finding')}{more}.")

    def use_baseline(self, file: Path, rewrite: bool, with_notes: bool) -> None:
        """Notes stay out of it unless they fail the run: they are many, and need no action."""
        from toolschema.lint.baseline import Baseline

        outcome = self.outcome
        rules = {spec.document.name: self._layers.settings_for(spec).rules for spec in self._specs}
        baseline = Baseline(file, rules, may_be_new=rewrite)
        findings = [f for f in outcome.findings if with_notes or f.severity != "note"]
        if not rewrite:
            findings = baseline.accepted(findings)
        elif outcome.unread:
            raise UsageError("the baseline is not written while a file cannot be read")
        else:
            write_files({file: baseline.rewritten(findings)})
            console.say(printable(f"Recorded {pluralize(len(findings), 'finding')} in {file}."))
        hidden = set(map(id, findings))
        outcome.findings = [finding for finding in outcome.findings if id(finding) not in hidden]
        outcome.in_baseline = len(hidden)

    def _fixed(self, unsafe: bool) -> list[tuple[Document, Document]]:
        """Each file before and after its fixes."""
        specs, self.outcome.findings, self.outcome.fixed = fix_set(
            self._specs, self._findings, unsafe
        )
        return [(old.document, new.document) for old, new in zip(self._specs, specs, strict=True)]

    def _findings(self, current: list[ToolFile]) -> list[Finding]:
        """`current` is the files as fixes have left them."""
        now = dict(zip(self._specs, current, strict=True))
        sets = ([now.get(spec, spec) for spec in members] for members in self._sets)
        return lint_sets(sets, self._layers.settings_for, current)
