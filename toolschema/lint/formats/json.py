"""Findings as JSON, one to a line. `indent` is not used, since it turns off the C encoder."""

import json

from toolschema.diagnostics import SEVERITIES
from toolschema.lint.outcome import Outcome


def render(outcome: Outcome) -> str:
    encode = json.JSONEncoder(check_circular=False).encode
    findings = ",".join(["\n    " + encode(finding.to_dict()) for finding in outcome.findings])
    counts, summary = outcome.counts, {"files": outcome.files, "tools": outcome.tools}
    summary |= {f"{severity}s": counts[severity] for severity in SEVERITIES}
    end = "\n  " if findings else ""
    return f'{{\n  "findings": [{findings}{end}],\n  "summary": {encode(summary)}\n}}\n'
