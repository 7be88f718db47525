"""What pronouns and "the company" stand for, by one ranking of the things that a document has spoken of."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from kgplatform.language.lexicon import Lexicon
from kgplatform.language.names import NAME, NOUN, UNTYPED, legal_form, name_words
from kgplatform.models.corpus import vocabulary as v
from kgplatform.models.corpus.arguments import Arguments
from kgplatform.models.corpus.fitted import band, fitted
from kgplatform.models.corpus.grammar import SUBJECTS, TIMES, is_empty_it, is_negated, is_the_company
from kgplatform.models.corpus.speakers import reporter
from kgplatform.models.corpus.words import Parse, Referent, Word

CLASSES = {
    **dict.fromkeys(["he", "him", "his"], "m"),
    **dict.fromkeys(["she", "her"], "f"),
    **dict.fromkeys(["it", "its"], "it"),
    **dict.fromkeys(["they", "them", "their"], "they"),
}
_ROLES = {
    "nsubj": "subject",
    "nsubjpass": "subject",
    "dobj": "object",
    "dative": "object",
    "pobj": "oblique",
    "poss": "owner",
}
_RIVALS = 8  # the latest things that agree with a reference
_REMEMBERED = 80


@dataclass(eq=False)
class Chain:
    """One thing, and its last mention."""

    referent: Referent
    first: Word
    word: Word
    sentence: int = 0
    mentions: int = 0
    subjects: int = 0
    called: str = ""  # the class of the pronouns that were taken for it
    nouns: set[str] = field(default_factory=set)  # what it was said to be
    titled: bool = False  # whether the document's title names it
    noun: tuple[Arguments, Word] | None = None  # a common noun's last phrase, which is named only if it is chosen

    @property
    def is_firm(self) -> bool:
        described = not self.nouns.isdisjoint(v.COMPANY_PARTS | v.COMPANY_NOUNS)
        return self.referent.kind == NAME and (described or self.referent.type == "organization")


class Option(NamedTuple):
    chain: Chain | None  # None for "none of these"
    features: list[str]


type Chooser = Callable[[Parse, Word, list[Option]], tuple[Chain | None, float]]


def likeliest(parse: Parse, word: Word, options: list[Option]) -> tuple[Chain | None, float]:
    """A softmax over the options, with the weights of scripts/fit_references.py."""
    odds = [math.exp(fitted("references").total(option.features)) for option in options]
    return options[odds.index(max(odds))].chain, max(odds) / sum(odds)


class Discourse:
    """Reads a document's sentences in order, after their names, and sets `Word.referent` on references."""

    def __init__(self, lexicon: Lexicon, title: str | None, choose: Chooser) -> None:
        self._lexicon, self._choose, self._title = lexicon, choose, set(name_words(title)) if title else set()
        self._chains: dict[tuple[str, str], Chain] = {}  # the latest last
        self._topic: Chain | None = None  # the first name that was a subject
        self._sentence = 0

    def read(self, parse: Parse) -> None:
        self._sentence += 1
        arguments = Arguments(parse, self._lexicon)
        for word in parse.words:
            kind = CLASSES.get(word.lower) if word.tag[:3] == "PRP" else "the" if self._is_definite(word) else None
            word.referent = word.referent or (reporter(word) if kind else None)
            if kind and not word.referent and (chain := self._resolve(parse, word, kind)):
                chain.called = chain.called if kind == "the" else kind
                self._mention(chain.referent, word)
            elif word.lower in ("former", "latter") and word.has({"the"}) and word.dep != "amod":
                word.referent = self._of_two(word)
            elif word.referent:
                self._mention(word.referent, word)
                self._mention_group(word)
            elif word.dep in _ROLES and _is_thing(word) and arguments.core(word) is word:
                thing = Referent(word.lemma, self._lexicon.nouns.get(word.lemma, UNTYPED), NOUN)
                self._mention(thing, word).noun = (arguments, word)

    def _is_definite(self, word: Word) -> bool:
        """A bare "the village"."""
        bare = (
            word.tag in ("NN", "NNP") and word.before is not None and word.before.lower == "the" and word.dep in _ROLES
        )
        return bare and not word.referent and not word.child("appos", "relcl", "acl") and not word.via("of")

    def _mention(self, referent: Referent, word: Word) -> Chain:
        key = referent.text, referent.kind
        if not (chain := self._chains.pop(key, None)):
            chain = (
                self._topic
                if self._topic and self._topic.referent.text == referent.text
                else Chain(referent, word, word)
            )
            own = set(name_words(referent.text)) if self._title and referent.kind == NAME else set()
            chain.titled = bool(own) and 2 * len(own & self._title) >= max(len(own), len(self._title))
        self._chains[key] = chain
        if chain.sentence < self._sentence or _role(chain.word) != "subject" or _role(word) == "subject":
            chain.word = word
        chain.sentence, chain.mentions, chain.subjects = (
            self._sentence,
            chain.mentions + 1,
            chain.subjects + (word.dep in SUBJECTS),
        )
        if referent.kind == NAME:
            said = (
                word.head.all("attr")
                if word.dep == "nsubj" and word.head.lemma == "be" and not word.head.child("neg")
                else []
            )
            said += [
                *word.all("appos", "compound"),
                *[word.head]
                * (
                    word.dep in ("appos", "compound", "nmod") and word.head.tag == "NN" and word.head.start < word.start
                ),
            ]
            chain.nouns.update(noun.lemma for first in said for noun in first.conjuncts())
            self._topic = self._topic or (chain if word.dep in SUBJECTS else None)
        if len(self._chains) > _REMEMBERED:
            self._forget()
        return chain

    def _forget(self) -> None:
        """The oldest thing, unless it is a person that the text keeps coming back to."""
        key, oldest = next(iter(self._chains.items()))
        del self._chains[key]
        if oldest.called in ("m", "f") and oldest.mentions > 2:
            self._topic = oldest if not self._topic or oldest.mentions > self._topic.mentions else self._topic

    def _mention_group(self, last: Word) -> None:
        """Names that "and" joins are a thing too."""
        first = last.first_conjunct()
        if first is not last and last is first.conjuncts()[-1] and last.head.has({"and"}):
            members = tuple(word.referent for word in first.conjuncts() if word.referent and not is_negated(word))
            if len(members) == len(first.conjuncts()):
                self._mention(
                    Referent(" and ".join(name.text for name in members), members[0].type, NAME, members=members), first
                )

    def _of_two(self, word: Word) -> Referent | None:
        recent = [
            chain
            for chain in self._chains.values()
            if self._sentence - chain.sentence < 2 and chain.referent.kind == NAME
        ]
        pair = next((chain.referent.members for chain in reversed(recent) if chain.referent.members), None)
        pair = pair or tuple(chain.referent for chain in recent)
        return pair[word.lower == "latter"] if len(pair) == 2 else None

    def _resolve(self, parse: Parse, word: Word, kind: str) -> Chain | None:
        """The best guess, which later references build on. The word gets its referent only if that is likely enough."""
        live = (
            c
            for c in reversed(self._chains.values())
            if not c.noun or (kind != "the" and self._sentence - c.sentence < 5)
        )
        agreeing = [chain for chain in live if self._agrees(chain, word, kind)]
        if word.tag == "PRP$" and not any(chain.referent.kind == NAME for chain in agreeing[:_RIVALS]):
            return None  # a nameless owner changes no triple
        if evident := self._evident(word, agreeing):
            word.referent = evident.referent
            return evident
        people = [chain for chain in agreeing if chain.referent.type == "person"][:_RIVALS] if len(kind) == 1 else []
        commonest = sorted(agreeing, key=lambda chain: -chain.mentions)[:1]
        distant = [chain for chain in (self._topic, self._coming(word)) if chain and self._agrees(chain, word, kind)]
        chains = list(dict.fromkeys([*people, *agreeing[: _RIVALS // 2 if people else _RIVALS], *commonest, *distant]))
        if not chains:
            return None
        own, above = kind if len(kind) > 1 else "he", _subject_above(word)
        none = [
            "none",
            f"none {_role(word)}",
            f"none {word.head.lemma == 'be'} {word.lower == 'it' and is_empty_it(word)}",
        ]
        options = [Option(None, [f"{own} {feature}" for feature in none])]
        near = [chain for chain in people if self._sentence - chain.sentence < 3 and chain.referent.kind == NAME]
        gendered = [chain for chain in near if kind in (chain.referent.gender, chain.called)]
        for rank, chain in enumerate(chains):
            features = list(self._features(chain, word, kind, rank, above))
            features += [
                name for name, some in (("only person", near), ("only of its gender", gendered)) if some == [chain]
            ]
            options.append(Option(chain, features + [f"{own} {feature}" for feature in features]))
        chosen, probability = self._choose(parse, word, options)
        if chosen and probability >= fitted("references").threshold:
            word.referent, word.certainty = chosen.referent, probability
            if chosen.noun:  # which, further off, may be a description of one of the names
                rivals = len(kind) == 1 or any(not chain.noun and (chain.titled or chain.subjects) for chain in chains)
                found = None if rivals and chosen.noun[0].text != parse.text else chosen.noun[0].of(chosen.noun[1])
                word.referent = Referent(found.text, found.type, NOUN) if found and found.kind == NOUN else None
        return chosen

    def _evident(self, word: Word, agreeing: list[Chain]) -> Chain | None:
        """The last sentence's only woman for "she"; and two habits of reports, which the labelled genres lack."""
        if len(kind := CLASSES.get(word.lower, "")) == 1 and not any(chain.called == kind for chain in agreeing):
            near = [c for c in agreeing if self._sentence - c.sentence < 2 and c.referent.type == "person"]
            if len(near) != 1 or near[0].referent.kind != NAME or near[0].sentence == self._sentence:
                return None
            name = near[0].referent
            return near[0] if kind == (name.gender or self._lexicon.genders.get(name.text.lower())) else None
        firms = [chain for chain in agreeing if chain.is_firm]
        if is_the_company(word):
            parties = [chain for chain in firms if _role(chain.word) in ("subject", "object", "owner")]
            latest = [chain for chain in parties if chain.sentence == max(other.sentence for other in parties)]
            return latest[0] if len(latest) == 1 and latest[0].sentence >= self._sentence - 3 else None
        if word.lower == "it" and word.dep == "nsubj" and word.head.lemma in v.SPEECH:
            return next(
                (chain for chain in firms if chain.sentence == self._sentence - 1 and _role(chain.word) == "subject"),
                None,
            )
        return None

    def _coming(self, word: Word) -> Chain | None:
        """The subject after "In her book,"."""
        subject = _subject_above(word)
        if subject and subject.referent and subject.start > word.start:
            return self._chains.get((subject.referent.text, subject.referent.kind)) or Chain(
                subject.referent, subject, subject, self._sentence
            )
        return None

    def _agrees(self, chain: Chain, word: Word, kind: str) -> bool:
        thing, named = chain.referent, chain.referent.kind == NAME
        if not named and (self._sentence - chain.sentence > 2 + 2 * bool(chain.called) or kind == "the"):
            return False
        if kind == "the":
            return not thing.members and bool(self._likeness(chain, word))
        if {chain.called, kind} == {"m", "f"}:
            return False
        plural = (
            bool(thing.members) or chain.word.tag in ("NNS", "NNPS") or chain.word.lower in ("they", "them", "their")
        )
        if kind == "they":
            return (
                plural
                or thing.type in ("organization", "people")
                or (named and thing.text[-1] == "s" and not thing.gender)
            )
        if thing.members or (plural and not named):
            return False
        if kind == "it":
            return thing.type != "person" or (named and not thing.gender and not thing.sure)
        words = name_words(thing.text)  # a small parser takes many a person for a firm or a town
        mistyped = named and not thing.sure and len(words) < 4 and not legal_form(thing.text) and thing.type != "people"
        mistyped = mistyped and " ".join(words) not in self._lexicon.places and words[-1].isalpha()
        return thing.gender in ("", kind) and (thing.type == "person" or mistyped)

    def _likeness(self, chain: Chain, noun: Word) -> str:
        """Why a name could be "the village"."""
        if noun.lemma in chain.nouns:
            return "said"
        if noun.lemma in chain.referent.text.lower().split():
            return "word"
        if is_the_company(noun) and chain.is_firm:
            return "company"
        return "type" if chain.titled and self._lexicon.nouns.get(noun.lemma) == chain.referent.type != UNTYPED else ""

    def _features(self, chain: Chain, word: Word, kind: str, rank: int, above: Word | None) -> Iterator[str]:
        last, thing = chain.word, chain.referent
        gap, role, named = band(self._sentence - chain.sentence, 1, 2, 3, 6), _role(last), thing.kind == NAME
        main = role == "subject" and last.head.first_conjunct().dep == "ROOT"
        yield from (f"gap {gap}", f"gap {gap} {role}", f"rank {band(rank, 1, 2, 4)}", f"{_role(word)} after {role}")
        yield from (f"main {main} {gap} {word.head.dep == 'ROOT'}", f"mentions {band(chain.mentions, 2, 3, 6)} {named}")
        yield from (
            f"subjects {band(chain.subjects, 1, 2, 4)}",
            f"called {chain.called == kind} {bool(chain.called)}",
        )
        yield f"type {named} {thing.type * (thing.type in ('person', 'organization', 'location', 'people', UNTYPED))}"
        yield f"form {bool(thing.members)} {bool(thing.gender)} {last.tag[-1] == 'S'}"
        if chain.titled or chain is self._topic:
            yield f"topic {band(self._sentence, 4, 12)}"
            yield f"topic {_role(word)} {word.head.dep == 'ROOT'}"
        if last is above:
            yield f"above {_role(word)} {last.start > word.start}"
        elif not gap and word.dep in SUBJECTS and word.head.dep == "ROOT":
            yield f"fronted {role}"
        if (
            not gap
            and word.tag != "PRP$"
            and (last.head is word.head or last.head is word.head.head)
            and last.dep in SUBJECTS
            and word.dep not in SUBJECTS
        ):
            yield "same clause"
        if role == "subject" and last.head.lemma in v.SPEECH and word.head.lemma in v.SPEECH:
            yield "speaks again"
        if len(kind) == 1 and named:
            yield f"known word {self._lexicon.knows(thing.text.split()[-1])} {thing.type == 'person'}"
        if kind == "the":
            yield self._likeness(chain, word)
        if named and (role == "oblique" or last.dep == "appos"):
            yield f"inside {last.head.head.dep == 'appos'} {last.head.lower * (last.head.lower in ('in', 'of', 'by'))}"


def _is_thing(word: Word) -> bool:
    common = word.tag in ("NN", "NNS") and word.label not in TIMES
    return common and word.lemma not in v.EMPTY_NOUNS and not is_the_company(word)


def _role(word: Word) -> str:
    word = word.first_conjunct()
    return _ROLES.get((word.head if word.dep == "appos" else word).dep, "other")


def _subject_above(word: Word) -> Word | None:
    for verb in word.ancestors():
        subject = verb.child(*SUBJECTS)
        if subject and subject is not word and subject not in word.ancestors() and subject.tag not in v.RELATIVE_TAGS:
            return next((name for name in subject.all("appos") if name.referent and not subject.referent), subject)
    return None
