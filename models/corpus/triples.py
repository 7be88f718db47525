"""Collecting the mentions of one sentence."""

from collections.abc import Iterable
from itertools import product
from typing import NamedTuple

from kgplatform.corpus.records import Argument, Circumstances, Mention
from kgplatform.language.lexicon import Lexicon
from kgplatform.language.names import MAX_NAME, NOUN, PRONOUN, legal_form, name_key
from kgplatform.models.corpus import vocabulary as v
from kgplatform.models.corpus.arguments import Arguments
from kgplatform.models.corpus.circumstances import circumstances_of
from kgplatform.models.corpus.confidence import Rater, features_of
from kgplatform.models.corpus.grammar import Oblique, is_negated
from kgplatform.models.corpus.markers import Stance, negate
from kgplatform.models.corpus.spans import phrase_span, with_adjuncts
from kgplatform.models.corpus.stakes import stake_in
from kgplatform.models.corpus.stance import Stances
from kgplatform.models.corpus.words import Parse, Word, words_of

_MAX_CONJUNCTS = 30


class Predicate(NamedTuple):
    """A relation, and the words that state it."""

    stance: Stance
    base: str
    words: tuple[Word, ...]  # those of the base, its head first
    around: tuple[Word, ...] = ()  # the rest of its phrase

    def then(self, *words: Word) -> Predicate:
        forms = (word.lemma if word.tag[:2] == "NN" else word.lower for word in words)
        return self._replace(base=" ".join([self.base, *forms]), words=(*self.words, *words))

    def through(self, oblique: Oblique) -> Predicate:
        return self._replace(base=f"{self.base} {oblique.text}".rstrip(), words=(*self.words, *oblique.words))


class Triples:
    """What the rules for clauses and for noun phrases share, and where they put what they find."""

    def __init__(self, parse: Parse, lexicon: Lexicon, rate: Rater) -> None:
        self.lexicon = lexicon
        self.arguments = Arguments(parse, lexicon)
        self.stances = Stances(parse, lexicon)
        self.nouns: dict[Word, Argument] = {}  # the common nouns that are arguments
        self._parse, self._text, self._rate = parse, parse.text, rate
        self._found: dict[tuple[str, str, str], Mention] = {}

    def mentions(self) -> list[Mention]:
        return sorted(self._found.values(), key=lambda mention: mention.span or (0, 0))

    def add(self, subjects: list[Word], link: Predicate, objects: list[Word]) -> None:
        """One mention for each subject and object."""
        head, subjects, objects = link.words[0], subjects[:_MAX_CONJUNCTS], objects[:_MAX_CONJUNCTS]
        fronted = [word for word in link.words if word.dep == "prep" and word.start < head.start]  # "In May, A left"
        rest = [word for word in link.words if word not in fronted] or [head]
        span = (min(word.start for word in rest), max(word.end for word in rest))
        phrase = " ".join(words_of(part, self._text) for part in ([*rest, *link.around], fronted) if part)
        phrase = _understood(link, phrase)
        for subject, object_ in self._pairs(subjects, objects):
            if (marker := with_arguments(link.stance, subject, object_)) is None:
                continue
            about = circumstances_of(head, object_, self.arguments) if head.is_verb else Circumstances()
            for one, other in product(*(self.arguments.each(word, link.words) for word in (subject, object_))):
                if other.span and head.is_verb and object_.start > head.start:
                    other = other._replace(span=with_adjuncts(other.span, head))
                mention = Mention(one, " ".join([*marker, link.base]), other, span, phrase, None, about)
                self.keep(mention, link.words, (subject, object_))

    def _pairs(self, subjects: list[Word], objects: list[Word]) -> Iterable[tuple[Word, Word]]:
        """ "Respectively" pairs two lists off. If it is not clear how, neither list is used."""
        for subject, object_ in product(subjects, objects):
            if "respectively" in self._text[max(subject.end, object_.end) :]:
                ones, others = (word.first_conjunct().conjuncts() for word in (subject, object_))
                if len(ones) > 1 and (
                    len(ones) != len(others) or (subject, object_) not in zip(ones, others, strict=True)
                ):
                    continue
            yield subject, object_

    def add_stake(self, subjects: list[Word], link: Predicate, object_: Word) -> bool:
        """If the object is a stake in something, add it: a majority is the thing itself, and less is `stake in`."""
        verb = link.base
        holding = verb in v.DEALING or verb in v.HOLDING or verb in v.RESIZING
        if not holding or not (stake := stake_in(object_, link.words[0], self.arguments)):
            return False
        target, majority = stake
        base = v.HOLDING.get(verb, verb) if majority and verb not in v.RESIZING else f"{verb} stake in"
        between = [word for word in object_.subtree() if word.end <= phrase_span(target)[0]]
        stance = negate(link.stance) if is_negated(object_) else link.stance
        self.add(subjects, Predicate(stance, base, link.words, (*link.around, *between)), target.conjuncts())
        return True

    def keep(self, mention: Mention, words: tuple[Word, ...], ends: tuple[Word, Word]) -> None:
        """Unless the sentence has given it already, or it links something to itself."""
        first, second = _key(mention.subject), _key(mention.object)
        if (
            first != second
            and len(mention.relation) <= MAX_NAME
            and (first, mention.relation, second) not in self._found
        ):
            confidence = self._rate(features_of(mention, words, ends, self._parse, self.lexicon))
            self._found[first, mention.relation, second] = mention._replace(confidence=confidence)
            if mention.resolved:
                arguments = zip(ends, (mention.subject, mention.object), strict=True)
                self.nouns.update((word, argument) for word, argument in arguments if argument.kind == NOUN)


def _understood(link: Predicate, phrase: str) -> str:
    """With the words that an apposition, a possessive or a participle leaves out."""
    head, (first, *rest) = link.words[0], link.base.split()
    if head.is_verb:
        return (
            f"be {phrase}"
            if first == "be" and head.dep in ("acl", "advcl") and not head.child("auxpass") and head.lemma != "be"
            else phrase
        )
    if first == "have" or not any(map(str.isalpha, phrase)):
        return "has" if first == "have" else link.base
    if first != "be":
        return phrase
    return f"be {phrase}" + f" {rest[-1]}" * (rest[-1:] == ["of"] and not phrase.endswith(" of"))


def _key(argument: Argument) -> str:
    return (
        f"{argument.span}"
        if argument.kind == PRONOUN
        else name_key(argument.text, argument.kind) + legal_form(argument.text)
    )


def with_arguments(stance: Stance, *arguments: Word) -> Stance:
    """Since "no bank bought it" is negated, and "A or B bought it" asserts neither."""
    if any(map(is_negated, arguments)):
        return negate(stance)
    things = (word for word in arguments if word.tag != "CD" and word.label not in ("MONEY", "PERCENT"))
    either = any(
        word.has({"or"}) and word.child("conj") for thing in things for word in thing.first_conjunct().conjuncts()
    )
    return ("may",) if either and stance == () else stance
