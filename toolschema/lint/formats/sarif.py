"""Findings as SARIF 2.1.0, for code scanning services."""

import hashlib
import json
import textwrap
from collections import Counter
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from urllib.parse import quote

from toolschema import __version__
from toolschema.errors import InputError
from toolschema.findings import Finding, Related
from toolschema.lint.baseline import Entry, entry_of
from toolschema.lint.outcome import Outcome, path_from
from toolschema.lint.registry import find_rule
from toolschema.lint.rule import Rule
from toolschema.render.escape import printable
from toolschema.values import Json

_SCHEMA = (
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
)
_MAX_DESCRIPTION_LENGTH = 1024  # GitHub reads no more


def render(outcome: Outcome, root: Path) -> str:
    """Write the SARIF log, with file names relative to `root`."""
    used = sorted({finding.rule for finding in outcome.findings})
    seen: Counter[Entry] = Counter()
    results = []
    name = cache(partial(path_from, root))
    for finding in outcome.findings:
        entry = entry_of(finding, name(finding.file))
        seen[entry] += 1
        digest = hashlib.sha256(json.dumps([*entry, seen[entry]]).encode()).hexdigest()
        results.append(_result(finding, used.index(finding.rule), digest[:32], name))
    notifications = [
        {"level": "error", "message": _message(error.cause), "locations": [_location(error, name)]}
        for error in outcome.unread
    ]
    rules = [_rule(find_rule(rule)) for rule in used]
    run = {
        "tool": {"driver": {"name": "toolschema", "version": __version__, "rules": rules}},
        "invocations": [
            {"executionSuccessful": not notifications, "toolExecutionNotifications": notifications}
        ],
        "columnKind": "unicodeCodePoints",
        "results": results,
    }
    return json.dumps({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}) + "\n"


def _rule(rule: Rule) -> Json:
    page = rule.page()
    why = page.partition("\n## ")[0].split("\n\n", 1)[-1]
    return {
        "id": rule.name,
        "shortDescription": {"text": rule.summary},
        "fullDescription": {
            "text": textwrap.shorten(why, _MAX_DESCRIPTION_LENGTH, placeholder="...")
        },
        "help": {"text": page, "markdown": page},
        "defaultConfiguration": {"level": rule.severity},
    }


def _result(
    finding: Finding, rule_index: int, fingerprint: str, name: Callable[[str], str]
) -> Json:
    document, path = finding.location
    excerpt = document.excerpt(path)
    location = _location(finding, name, excerpt.width if excerpt else 0)
    if finding.tool:
        location["logicalLocations"] = [{"name": printable(finding.tool), "kind": "function"}]
    related = [{"message": _message(r.tool), **_location(r, name)} for r in finding.related]
    text = f"{finding.message}. Help: {finding.help}" if finding.help else finding.message
    message = _message(text)
    if origin := finding.origin:
        in_code = Related("", origin.file, origin.line, 1)
        related.append({"message": {"text": "the tool's code"}, **_location(in_code, name)})
        message["text"] += f". See [the tool's code]({len(related)})"
    return {
        "ruleId": finding.rule,
        "ruleIndex": rule_index,
        "level": finding.severity,
        "message": message,
        "locations": [location],
        "relatedLocations": [{"id": number, **place} for number, place in enumerate(related, 1)],
        # GitHub tracks an alert by the second key alone.
        "partialFingerprints": {
            "toolschema/v1": fingerprint,
            "primaryLocationLineHash": f"{fingerprint[:16]}:1",
        },
        "properties": {"pointer": finding.pointer, "targets": finding.targets},
    }


def _location(
    at: Finding | Related | InputError, name: Callable[[str], str], width: int = 0
) -> Json:
    uri = quote(name(at.file), errors="surrogateescape")
    physical: Json = {"artifactLocation": {"uri": uri}}
    if at.line and at.column:
        physical["region"] = {"startLine": at.line, "startColumn": at.column}
        if width:
            physical["region"] |= {"endLine": at.line, "endColumn": at.column + width}
    return {"physicalLocation": physical}


def _message(text: str) -> Json:
    """Escape a message: in SARIF, `{0}` is a placeholder and `[text](target)` a link."""
    text = printable(text).replace("{", "{{").replace("}", "}}")
    if "](" in text:
        text = text.replace("\\", "\\\\").replace("[", "\\[").replace("]", "\\]")
    return {"text": text}
