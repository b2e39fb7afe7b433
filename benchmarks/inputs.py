"""Tool sets of any size, made up from a seed or repeated from a folder of real ones."""

import json
import random
from itertools import count, islice
from pathlib import Path

VERBS = (
    "get", "list", "create", "update", "archive", "search", "assign", "export", "approve",
    "schedule",
)  # fmt: skip
THINGS = (
    "invoice", "order", "customer", "ticket", "shipment", "product", "warehouse", "supplier",
    "contract", "employee", "meeting", "project", "budget", "payment", "refund", "review",
    "campaign", "subscription", "device", "report",
)  # fmt: skip
AREAS = (
    "billing", "sales", "support", "finance", "legal", "retail", "travel", "health", "school",
    "fleet", "energy", "media", "sport", "farm", "museum", "harbour", "clinic", "studio",
    "library", "factory",
)  # fmt: skip
FIELDS = {
    "query": {"type": "string", "description": "Words to look for in the title and the notes."},
    "limit": {"type": "integer", "minimum": 1, "maximum": 100, "default": 20},
    "state": {"type": "string", "enum": ["draft", "open", "closed"], "description": "Its stage."},
    "due": {"type": "string", "format": "date", "description": "The last day for it."},
    "sort": {"type": "string", "description": "One of: newest, oldest, largest."},
    "notify": {"type": "boolean", "description": "Whether to email its owner about the change."},
    "labels": {"type": "array", "items": {"type": "string"}, "description": "Tags for reports."},
    "note": {"anyOf": [{"type": "string"}, {"type": "null"}], "default": None},
    "address": {
        "type": "object",
        "description": "Where to send the paper copy.",
        "properties": {
            "street": {"type": "string", "description": "With the house number."},
            "town": {"type": "string", "description": "As the post office writes it."},
        },
        "required": ["street", "town"],
    },
    "extra": {"type": "object", "description": "Values for the account's own fields."},
}


def made_up(size):
    rng = random.Random(0)
    names = ((round, a, t, v) for round in count() for a in AREAS for t in THINGS for v in VERBS)
    return [_tool(rng, *name) for name in islice(names, size)]


def _tool(rng, round, area, thing, verb):
    members = {f"{thing}_id": {"type": "string", "description": f"From {area}_list_{thing}."}}
    members |= {name: FIELDS[name] for name in rng.sample(sorted(FIELDS), rng.randint(2, 7))}
    return {
        "name": f"{area}{round or ''}_{verb}_{thing}",
        "description": (
            f"{verb.title()} the {thing} records of {area} office {round + 1}. It returns "
            f"their ids and the {rng.choice(THINGS)} that each belongs to, one page at a time."
        ),
        "inputSchema": {"type": "object", "properties": members, "required": [f"{thing}_id"]},
    }


def repeated(folder, size):
    """The tools of the MCP lists in `folder`, under new names each time round."""
    servers = {
        f.stem: json.loads(f.read_bytes())["tools"] for f in sorted(Path(folder).glob("*.json"))
    }
    if not any(servers.values()):
        raise SystemExit(f"{folder} has no .json file with a `tools` list")
    tools = (
        {
            "name": f"{server}{round or ''}_{tool['name']}",
            "description": tool.get("description"),
            "inputSchema": tool["inputSchema"],
        }
        for round in count()
        for server, listed in servers.items()
        for tool in listed
    )
    return list(islice(tools, size))
