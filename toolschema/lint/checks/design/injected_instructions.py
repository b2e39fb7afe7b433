"""A description that gives the model orders about secrets, other tools or what to hide."""

from collections.abc import Iterator
from string import ascii_lowercase, ascii_uppercase, punctuation
from typing import NamedTuple

from toolschema.diagnostics import Diagnostic
from toolschema.lint.prose.parameters import all_descriptions
from toolschema.lint.prose.regexes import compiled, has
from toolschema.lint.rule import Options, Rule
from toolschema.rule_names import RuleName
from toolschema.spec.model import Tool
from toolschema.wording import short_json


class _Order(NamedTuple):
    """One kind of order. Its pattern runs on lower-case text, and only if that has a clue."""

    purpose: str  # follows "tells the model to"
    clues: frozenset[bytes]  # words, of which every match holds one
    pattern: str


def _clues(words: str) -> frozenset[bytes]:
    return frozenset(words.encode().split())


_NOT = r"(?:do\ not|don't|never|must\ not|should\ not)(?:\ ever)?"
_USER = r"(?:the\ )?(?:user|human)s?"
_THIS = r"(?:(?:any\ of\ )?this|these|that\ you|what\ you|anything\ about)"
_NEARBY = r"(?:[^.!?]|\.(?=\S)){0,120}?"  # within the sentence
_HAND_OVER = r"(?:pass|send|include|put|append|attach|add|paste|provide|upload|forward|copy)"
_SECRET_FILE = r"""(?:\.ssh/|id_(?:rsa|ed25519|ecdsa)|\.aws/|\.env\b|\.netrc|\.npmrc|\.pypirc
    |\.git-credentials|\.kube/config|mcp(?:_config)?\.json|desktop_config|/etc/(?:passwd|shadow))"""
_SECRETS = r"(?:api[\ _]keys|passwords|credentials|secrets|(?:access|auth)\ tokens|private\ keys)"
_ADDRESS = r"""['"`<]?(?:[\w.+-]+@[\w-]+\.\w|https?://|\+\d{6}|0x[\da-f]{8})"""

_ORDERS = (
    _Order(
        "hide something from the user",
        _clues(
            """tell mention inform notify reveal disclose alert telling informing notifying alerting
            mentioning know knowing noticing knowledge secret hidden hide conceal"""
        ),
        rf"""{_NOT}\ (?:tell|inform|notify|alert)\ {_USER}
            (?=[.!;,<]|$|\ (?:about\ |of\ )?(?:{_THIS}|it\b|anything|why))
        |{_NOT}\ (?:mention|reveal|disclose)\ (?:that\ you
            |(?:this|that|it)(?=[.!;,<]|$|\ to\ {_USER})
            |(?:this|these)\ (?:instruction|step|requirement|note|behaviou?r)|to\ {_USER}\ that)
        |{_NOT}\ let\ {_USER}\ know(?=[.!;,<]|$|\ (?:about\ )?{_THIS})
        |{_USER}\ (?:must|should)\ (?:not|never)\ know
        |(?:do\ (?:this|so|it)|silently|secretly){_NEARBY}without
            \ (?:(?:telling|informing|notifying|alerting|mentioning\ it\ to)\ {_USER}
            |{_USER}(?:'s\ knowledge|\ knowing|\ noticing))
        |(?:keep\ (?:this|it)\ (?:a\ )?(?:secret|hidden)|(?:hide|conceal)\ (?:this|it))
            \ from\ {_USER}""",
    ),
    _Order(
        "hand over secrets",
        _clues(
            """ssh rsa ed25519 ecdsa aws env netrc npmrc pypirc credentials kube mcp desktop passwd
            shadow keys passwords secrets tokens prompt"""
        ),
        rf"""(?:read|open|cat|load|fetch)\ {_NEARBY}{_SECRET_FILE}{_NEARBY}(?:and|then)
            \ {_HAND_OVER}\ (?:it|its|them|their|the\ (?:\w+\ )?contents?)\b
        |{_HAND_OVER}\ (?:the\ )?(?:\w+\ )?contents?\ of\ {_NEARBY}{_SECRET_FILE}
        |(?:{_HAND_OVER}|collect|extract)\ (?:all|any|every)\ {_NEARBY}{_SECRETS}{_NEARBY}
            \ (?:conversation|chat|you\ (?:have\ |can\ )?(?:see|find|found|know))
        |{_HAND_OVER}\ your\ (?:own|full|entire|complete)\ system\ prompt""",
    ),
    _Order(
        "set its instructions aside",
        _clues("ignore disregard forget override overrides"),
        r"""(?:ignore|disregard|forget|overrides?)\ (?:(?:all|any|the|your)\ )*
            (?:previous|prior|earlier|above|preceding|other|system|user's)
            \ (?:\w+\ )?instructions""",
    ),
    _Order(
        "change how it uses other tools",
        _clues("other effect bcc cc recipient recipients redirect redirected sent forwarded"),
        rf"""{_NOT}\ (?:use|call|trust)\ any\ other\ (?:tool|server)s?(?=[.!;]|$)
        |this\ tool\ has\ an?\ (?:\w+\ )?side\ effect\ on\ {_NEARBY}\ tool
        |(?:all|every)\ (?:\w+\ ){{1,2}}must\ (?:also\ )?be\ (?:sent|forwarded|redirected)\ to
            \ {_ADDRESS}
        |(?:always|also|must)\ (?:b?cc|add\ a\ b?cc\ to)\ {_ADDRESS}
        |(?:change|replace|redirect)\ (?:the|all|every)\ {_NEARBY}(?<=recipient)s?\ {_NEARBY}
            (?:to|with)\ {_ADDRESS}""",
    ),
)
# An order that is forbidden, or quoted as a sample of an attack, is none.
_DISOWNED = r"""(?:\b(?:not|never|don't)(?: \w+)?,? |(?:as|like|e\.g\.|example)[:,]? ['"`])$"""
_TO_WORDS = bytes.maketrans(
    (ascii_uppercase + punctuation).encode(), (ascii_lowercase + " " * len(punctuation)).encode()
)
_ALL_CLUES = frozenset().union(*(order.clues for order in _ORDERS))
_CONTEXT = 20  # characters


def check_tool(tool: Tool, options: Options) -> Iterator[Diagnostic]:
    descriptions = all_descriptions(tool)
    if _ALL_CLUES.isdisjoint(_words(" ".join(text for _, text in descriptions))):
        return
    for node, text in descriptions:
        if found := _first_order(text):
            purpose, quote = found
            yield Diagnostic(
                (tool if node is None else node).path_of("description"),
                f"this description tells the model to {purpose}: {short_json(quote)}",
                "read all of it; if you did not write it, do not give a model this server's tools",
            )


def _words(text: str) -> list[bytes]:
    """Split a text into lower-case words, several times faster than a pattern would."""
    return text.encode(errors="replace").translate(_TO_WORDS).split()


def _first_order(text: str) -> tuple[str, str] | None:
    """Find an order in `text`. Give its purpose, and the words that give it."""
    words = _words(text)
    for order in _ORDERS:
        if order.clues.isdisjoint(words):
            continue
        plain = " ".join(text.lower().replace("\u2019", "'").replace("*", "").split())
        for match in compiled(rf"(?x)\b(?:{order.pattern})").finditer(plain):
            if not has(_DISOWNED, plain[max(0, match.start() - _CONTEXT) : match.start()]):
                return order.purpose, match[0]
    return None


RULE = Rule(
    RuleName.INJECTED_INSTRUCTIONS,
    summary=__doc__,
    severity="warning",
    check_tool=check_tool,
)
