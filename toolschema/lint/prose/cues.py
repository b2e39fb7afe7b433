"""Patterns for lists of values in prose, and for the cue phrases around them.

A cue shows that a list is complete ("one of"), is only examples ("such as"), or is about something
other than the parameter's values ("ignored when").
"""

QUOTES = "`'\""
QUOTED = (
    r"""(?<!\w)(?:`["']?[^`\n]{1,40}`|'[^'\n]{1,40}'|"[^"\n]{1,40}"|\*\*[^*\n]{1,40}\*\*)(?!\w)"""
)
_MEDIA_TYPE = r"(?:(?:application|audio|image|video|text(?=/(?:plain|html|csv|markdown)))/)"
UNQUOTED = rf"(?<![\w.+-])(?!(?:or|and)\b){_MEDIA_TYPE}?-?\w++(?:[.+-]\w++|:\d++)*+[+#]*+"

# Quick tests, which spare most texts the slower patterns.
STRONG_CUE_CLUES = (
    *("one of", "values", "options", "choices", "enum", "valid", "allowed", "possible"),
    *("supported", "available", "accept", "可选"),
)
MAY_LIST_NUMBERS = r"\d(?:(?:[,|/] ?|,? or |、)\d| ?[=:(-] ?[^\W\d]| for )"
MAY_LIST = r"""(?x)[|*\n'"`=\d:,;/\ ](?:  # one set first, so that the search is fast
    (?<=[|*]) | (?<=\n)\s*[-•\d] | (?<=['"`])[^'"`]*+['"`][^'"`]*+['"`] | (?<==)[^=]*+=
    | (?<=\d)(?:\ ?[-:=]|\ for\ |\ \() | (?<=:)(?:\ \S+){4}$
    | (?:(?<=[,;/])|(?<=\ )(?:or|and|OR))
      \ ?[\w.+\#:-]+(?:$|[^\w\ ]|\ [(\[]|\ only|\ resp|\ default))"""
EXAMPLE_CLAUSE = r"(?:e\.g\.|such as|[Ff]or example)(?:[^().;\n]|\.(?! ))*+"

# Other languages' punctuation and cues, with the English that the patterns below expect.
TRANSLATIONS = {
    **dict.fromkeys("\u2018\u2019\u201c\u201d", "'"),
    **dict.fromkeys("\u3001\uff0c", ", "),
    "\uff1a": ": ",
    "\uff08": " (",
    "\uff09": ")",
    "\u3002": ". ",
    **dict.fromkeys(("或", " ou ", " oder ", " veya ", " или ", " 또는 "), " or "),
    "可选值": " options",
    "默认为": " default ",
    "默认": " default ",
}

# Cues just before a list. Only values can follow a strong one; a weak one needs more evidence.
STRONG_CUE = r"""(?ix)\b(?:
    one\ of(?:\ (?:the\ following|these)(?:\ \w+)?)?
    | (?:valid|allowed|possible|supported|available|accepted|acceptable|permitted|eligible|legal)
      (?:(?:\ (?P<noun>\w+)){1,2}?(?:\ are|\ include|\ ?:)|\ values|\ ?:)
    | (?:options|choices|values|enum)(?:\ are|\ ?:)
    | (?:choose|select|pick)\ (?:from|between|among)
)[\s:\[({]*"""
WEAK_CUE = r"""(?ix)\b(?:(?:can|must|should|may)\ (?:only\ )?be|either|accepts|use
    |(?:sort|order|group)(?:\ \w+)?\ by)[\ :(]*$"""
# Punctuation that sets a list apart from the rest of its sentence.
BEFORE_LIST = r"(?:^|[:(\[]|\w\.|\s[-\u2013\u2014]|: \{)\s*$"
AFTER_LIST = r"(?i)\s*(?:[.!]?$|[)\]};]|\. |(?:only|respectively)\b|[,\u2013\u2014-]? ?\(?default)"

# "For example", also in the languages whose examples would otherwise pass for a complete list.
EXAMPLE = r"""(?ix)\b(?:e\.?g|ex|examples?|such\ as|like|for\ instance|including|common(?:ly)?
    |typical(?:ly)?|usually|often|popular|suggested|some|pl|például|esim\w*|kuten|np|przykład\w*|m\.in
    |z\.\ ?b|beispiel\w*|exemple|ejemplo|exemplo|esempio|например|örn\w*
    |eg|good|bad)\b|如|例|예"""
EXAMPLE_ABBREVIATIONS = ("esim", "m.in", "np", "pl")
QUOTED_EXAMPLE = rf"(?i)\b(?:e\.g\.|examples?|such as)[:, ]+({QUOTED})"
AND_SO_ON = r"(?i)\b(?:etc|and so on|and more|others|stb|jne|itd|itp|usw|vb)\b|\.\.\.|…|等|など|등"
# The text says that other values work too.
OPEN_ENDED = r"""(?ix)\bor\ (?:any|another|(?:an?\ )?(?:other|custom|specific))\b|exhaustive
    |\bnot\ limited|\bfree[-\ ](?:form|text)|\balso\ (?:accept|support|be\b|pass|use|take|work)
    |\bany\ (?:other|valid|string|text|value)|\bother\ values\ (?:too|as\ well)|\byour\ own\b
    |\barbitrary|\brecommended\ (?:values|options)
    |\bfor\ custom\b|[.;]\ (?:custom|other)\ \w|\buser-defined|\beither\ an?\ [^.]{1,80}\ or\ an?\b
    |\b(?:full|complete)\ list|\bsomething\ else
    |\bto\ (?:find|discover|look\ up)\b|\buse\ exact\b"""
# The list may be only a part of the values.
PARTIAL = r"(?i)\b(?:values|options) include"
# The list is complete, but an enum of it might refuse a value that works, such as an alias.
INEXACT = r"""(?ix)case[-\ ]?insensitive|any\ case|\balias|\bleave\ (?:it\ )?(?:empty|blank)
    |\bempty\ string|(?<![\w'"])(?:""|'')"""
# Another kind of value, in the sentence of a list: "or a hex code", "An ID, 'me' or 'none'".
OR_OTHER = r"""(?x)[)'"`],?\ or\ (?:an?|the)\ |(?:\b(?:ID|id|URL|name|number|path|email)|format),
    \ (?:or\ )?['"`]"""
# A list after one of these is a condition, an exception or a part of the value.
ASIDE = r"""(?ix)\b(?:if(?!\ (?:provided|given|set|specified))|when|unless|except|not|cannot|never
    |ignored?|requires|(?:required|only|used)\ (?:for|with|by|in)|returns|each|contains?|keys)\b
    |^for\b"""
# Several values are joined into one string, as in "comma-separated".
JOINED = r"""(?ix)(?:comma|space|pipe|semicolon)s?[-\ ](?:sep|delim|join)|(?:separated?|joined)
    \ (?:\w+\ )?(?:by|with)|\bcombin|\bone\ or\ more|\bmultiple\b|\blist\ of|\bprefix|\bsuffix
    |\bjson\ (?:string|array|object)|逗号|["'`]\w+,\w+[\w,]*["'`]"""
# A template, such as `<name>` or `YYYY-MM`, rather than a value.
TEMPLATE = r"[<{\[]\w|\w[=,*]|://|^[/~]|\w:[A-Za-z]|YY|yyyy|HH|\d{4}-\d\d"
