"""Reading a number's range, and its special values, from lower-case prose."""

from toolschema.lint.prose.regexes import compiled, has

NUMBER = r"-?\d{1,15}(?:,\d{3}){0,4}(?:\.\d{1,15})?"
# What may follow a bound: a unit, and then the end of the phrase.
_SUFFIX = (
    r"(?: (?P<unit>[a-z]+))??"
    r"(?=`? ?(?:[()\]\n;]|[.,](?!\d)|$|(?:inclusive|and|where|with)\b|default))"
)
_UNIT = r"\b(?:(?:milli|micro)?sec|ms\b|minute|hour|day|byte|[kmg]i?b\b|met[er]{2}|km\b|cent)"
# What joins a word such as "maximum" to its number.
_IS = r"(?: (?:value|allowed))?(?: is| of)?[:= ]{1,3}`?"
_RANGE = (
    rf"(?:^|[(\[ ])(?P<minimum>{NUMBER})(?: ?[-\u2013] ?| to | and |\.\.)"
    rf"(?P<maximum>{NUMBER}){_SUFFIX}"
)
_MINIMUM = rf"\b(?:min\.?|minimum|at least|no less than){_IS}(?P<minimum>{NUMBER}){_SUFFIX}"
_MAXIMUM = rf"\b(?:max\.?|maximum|at most|up to|no more than){_IS}(?P<maximum>{NUMBER}){_SUFFIX}"
# Each pattern, with clues: it cannot match a text that contains none of them.
_BOUNDS = {
    _RANGE: ("-", "\u2013", " to ", "between ", ".."),
    _MINIMUM: ("min", "at least", "no less"),
    _MAXIMUM: ("max", "at most", "up to", "no more"),
}
_ADVICE = r"\b(?:e\.g|example|ideal|often|recommend|suggest|such as|typical|usual|common|use )"
_SPECIAL_VALUE = r"(?<![\w.-])(-?\d{1,15})`? ?(?:=|(?:for|means|disables|returns|to [a-z]+)\b)"


def stated_bounds(text: str) -> dict[str, float]:
    """Find the `minimum` and `maximum` that `text` states, as in "between 1 and 100".

    Advice such as "typically 1-10" does not count. If two statements disagree, the result is empty.
    """
    bounds: dict[str, float] = {}
    for pattern, clues in _BOUNDS.items():
        if not any(clue in text for clue in clues):
            continue
        for match in compiled(pattern).finditer(text):
            if has(_ADVICE, text[max(0, match.start() - 25) : match.end()]):
                continue
            stated = match.groupdict()
            # With several units, as in "milliseconds, up to 30 seconds", the bound is unclear.
            if stated.pop("unit") and len(set(compiled(_UNIT).findall(text))) > 1:
                continue
            if " and " in match[0] and not text.endswith("between", 0, match.start()):
                continue
            for keyword, written in stated.items():
                if bounds.setdefault(keyword, to_number(written)) != to_number(written):
                    return {}
    return bounds


def special_values(text: str) -> list[float]:
    """Find the numbers that `text` gives a meaning of their own, as in "0 for no limit"."""
    return list(map(to_number, compiled(_SPECIAL_VALUE).findall(text)))


def to_number(written: str) -> float:
    """Read a number such as `1,000` or `0.5`. A whole one stays an `int`."""
    digits = written.replace(",", "")
    return float(digits) if "." in digits else int(digits)
