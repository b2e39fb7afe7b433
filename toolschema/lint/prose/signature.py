"""What a tool says that it does: an action, and the thing that it acts on."""

from collections.abc import Container, Iterable, Sequence
from functools import cached_property
from itertools import chain, filterfalse, takewhile

from toolschema.lint.prose.thesaurus import NO_SENSES, Senses, Thesaurus, form, roots
from toolschema.lint.prose.words import first_sentence, name_words, text_words
from toolschema.spec.model import Tool

_LONGEST_SUMMARY = 300  # characters
_VERB_WITHIN = 5  # words, which passes over "Use this tool to"
_LINKS = frozenset({"about", "at", "by", "for", "from", "in", "into", "of", "on", "to", "with"})
_ENDS_OBJECT = _LINKS | {"and", "as", "or", "that", "using", "which"}
_LIGHT_VERBS = frozenset({"create", "do", "make", "perform", "request", "run", "send", "submit"})
_MANY = frozenset({"list", "all"})


class ToolSignature:
    """The words of a tool's name, first sentence and inputs, sorted by their part.

    For `list_open_orders` the `verb` is "list", the `topic` "open orders", the `head` "orders".

    `summary` is the description's first sentence, and `predicate` what follows that one's verb.
    `verb_noun` is the verb as a noun, so that `book_table` knows the word "reservation".
    `core_topic` is the topic without light words, such as "slot" in `book_room_slot`.
    `known` is all that the name, the summary and the main inputs may mean.
    """

    def __init__(self, tool: Tool, thesaurus: Thesaurus) -> None:
        self.tool, self.thesaurus = tool, thesaurus
        self.name = thesaurus.terms(name_words(tool.name))
        sentence = first_sentence((tool.description or "").lstrip()[:_LONGEST_SUMMARY])
        self.summary = thesaurus.terms(text_words(sentence))
        self.summary_verb = said = next(filter(thesaurus.action, self.summary[:_VERB_WITHIN]), "")
        self.predicate = self.summary[self.summary.index(said) + 1 :] if said else self.summary
        self.verb, rest = self._split_name()
        self.says_many = self.verb == "list"
        if not _MANY.isdisjoint(rest) and thesaurus.action(self.verb) & thesaurus.action("show"):
            self.says_many, rest = True, [word for word in rest if word not in _MANY]
        self.topic = self.content(rest) or rest or self.object
        self.head = self._head(rest)
        self.action = thesaurus.action(self.verb) | thesaurus.action(f"{self.verb}+{self.head}")
        self.verb_noun = f"to+{self.verb}"
        inputs = [p for p in tool.parameters.own_parameters if p.is_top_level]
        self.inputs = [name_words(p.name) for p in inputs]
        self.required = [name_words(p.name) for p in inputs if p.is_required]
        self.main_inputs = self.required or self.inputs
        self.known = self.senses(
            chain(self.name, [self.verb_noun], self.summary, *self.main_inputs)
        )
        self.core_topic = [
            word for word in self.topic if form(word) not in thesaurus.light
        ] or self.topic

    def _split_name(self) -> tuple[str, list[str]]:
        """Split the name into its verb and the rest. Without one, take the summary's, or "get"."""
        action = self.thesaurus.action
        verbs = [word for word in filter(action, self.name) if not is_plural(word)]
        likeliest = (
            [word for word in verbs if word not in self.thesaurus.nouns_too]
            or [word for word in verbs if action(word) & action(self.summary_verb)]
            or [word for word in verbs if word == self.name[0] and len(self.name) > 1]
        )
        if not likeliest:
            return self.summary_verb or "get", self.name
        at = self.name.index(likeliest[0])
        return likeliest[0], self.name[:at] + self.name[at + 1 :]

    def _head(self, words: list[str]) -> str:
        """Find the noun that the tool acts on. For `add_to_cart` that is in the summary."""
        return (self.content(_before(_LINKS, words)) or self.object or self.topic or [""])[-1]

    def content(self, words: Iterable[str]) -> list[str]:
        """Drop stop words, and padding such as "info"."""
        return list(filterfalse(self.thesaurus.ignored.__contains__, words))

    def senses(self, words: Iterable[str]) -> Senses:
        """Collect all that `words` may mean."""
        return NO_SENSES.union(*map(self.thesaurus.meaning, words))

    @property
    def phrase(self) -> str:
        """The job in a few words, for a message."""
        verb = self.verb if self.verb in self.name else self.thesaurus.usual_verb(self.verb)
        return " ".join([verb, *self.topic]).replace("_", " ")

    @cached_property
    def actions(self) -> Senses:
        """The action, where `send_invitation` invites and `word_count` counts.

        A verb that says little also takes the summary's.
        """
        action, nouns_too = self.thesaurus.action, self.thesaurus.nouns_too
        is_named = self.verb in self.name
        if is_named and self.verb not in _LIGHT_VERBS and self.verb not in nouns_too:
            return self.action
        implied = NO_SENSES.union(*map(action, roots(self.head)))
        if not is_named or self.head not in nouns_too:
            implied |= action(self.head)
        own = implied if implied and self.verb in _LIGHT_VERBS else implied | self.action
        return own | action(self.summary_verb)

    @cached_property
    def involves(self) -> Senses:
        """The senses of its name and main inputs."""
        return self.senses(chain(self.name, *self.main_inputs))

    @cached_property
    def takes(self) -> Senses:
        """The senses of all its inputs."""
        return self.senses(chain(*self.inputs))

    @cached_property
    def object(self) -> list[str]:
        """What the summary's verb acts on, if anything: "orders" in "List open orders by date"."""
        words = self.content(_before(_ENDS_OBJECT, self.predicate))
        after_first = (at for at, word in enumerate(words) if at and word.endswith(("ed", "ly")))
        return words[: next(after_first, None)][-1:]

    @property
    def is_for_many(self) -> bool:
        """Whether it acts on many things. The plural in `files_get` only names a family."""
        is_prefix = self.verb in self.name and self.head in _before({self.verb}, self.name)
        return self.says_many or (is_plural(self.head) and not is_prefix)


def is_plural(word: str) -> bool:
    return word.endswith("s") and not word.endswith(("ss", "us", "is"))


def _before(ends: Container[str], words: Sequence[str]) -> Iterable[str]:
    return takewhile(lambda word: word not in ends, words)
