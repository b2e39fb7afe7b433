"""The English words by which the description rules judge a name or a text."""

from toolschema.lint.prose.words import stem


def _stems(words: str) -> frozenset[str]:
    return frozenset(map(stem, words.split()))


def _words(words: str) -> frozenset[str]:
    return frozenset(words.split())


# Things of which there are few, each with a fixed spelling.
CHOICE_NOUNS = _stems(
    """action aggregation algorithm align alignment category direction dir encoding engine env
    environment format frequency granularity interval kind layout level method metric mode
    operation operator op order orientation period plan platform policy position preset priority
    protocol provider quality range resolution role scheme scope severity side size sort state
    status strategy style theme tier timeframe type unit variant verbosity visibility window"""
)
# Things of which there are too many to list, so that a list of them is a sample.
COUNTLESS_NOUNS = _stems(
    """branch city color colour country currency extension font label lang language locale
    mimetype model region symbol tag ticker timezone tz"""
)
# "User (name or ID)" lists ways to give a value, and "Limit (optional, integer)" remarks on it.
DESCRIPTORS = _words(
    """id ids uuid guid name names key slug email url uri path login username handle alias sha
    hash number title address hostname ip arn absolute relative city region country zip postcode
    latitude longitude lat lon lng width height min max start end x y positive negative zero"""
)
NOT_VALUES = _words(
    """optional required inclusive exclusive case-sensitive case-insensitive deprecated nullable
    null empty omitted unique"""
)

# Names that leave open a unit, a syntax or a spelling, and so need a description.
OPEN_NOUNS = CHOICE_NOUNS - _stems("dir size") | _stems(
    """after amount arg argument before condition config criteria data date deadline delay
    distance duration end expression extra filter flag from info input option param parameter
    payload range setting since spec start target temperature threshold time timeout timestamp to
    ttl until val value when where"""
)
# Names that say what to pass.
PLAIN_NOUNS = _stems(
    """address author body branch code collection column comment content count cursor database
    description destination dir directory email file filename filepath folder host id index key
    keyword label limit line message name namespace note number offset owner page password path
    phone pid port prompt query question reason repo repository row sha size slug source sql
    subject summary table tag term text title token uri url username uuid version x y z"""
)
UNITS = _words("ms millis milliseconds s sec secs seconds minutes hours days bytes kb mb px cents")

# Words that could stand in the description of any tool.
FILLER = _stems(
    """all api appropriate associated available call certain corresponding current data desired
    detail do does endpoint entry existing function given helper helpful info information input
    item just method misc miscellaneous necessary need new object one operation optional param
    parameter particular perform provided record related relevant required respective setting
    simple single some something specific specified stuff thing tool use used using useful user
    utility value various allow let please"""
)
# A description made of these and filler says nothing, whatever the name is.
EMPTY_WORDS = _stems(
    """action anything arg argument array boolean everything execute field general generic handle
    important integer job list main manage number process purpose request result return run string
    task text work"""
)
# Verbs that stand in for each other. One adds nothing to a name that has another of its group.
SAME_VERBS = tuple(
    map(
        _stems,
        (
            "get fetch retrieve read return show list describe display view obtain",
            "create add make post generate",
            "update edit modify change set patch",
            "delete remove drop",
            "search find query look lookup up",
            "run execute invoke",
        ),
    )
)
# Verbs that only make a noun into a sentence: "Take a screenshot".
LIGHT_VERBS = _stems("capture execute fetch get make retrieve return run take")
# Words that tell an English sentence from one in another language.
ENGLISH = _stems("the of for from all new with an move available specific").union(
    LIGHT_VERBS, *SAME_VERBS
) - {"post", "list"}
# One of these is enough to tell a reader something: a scope, an order, a unit or a format.
QUALIFIERS = _stems(
    """active after before both celsius csv default each every fahrenheit first full hidden html
    json last latest local markdown multiple my newest next no not off oldest only open own pdf
    pending per permanent previous private public random raw recent remote several sql today top
    two unread upcoming utc without xml yaml"""
) | frozenset(map(stem, UNITS))
