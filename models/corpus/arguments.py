"""Noun phrases as arguments: the name that each goes by, its type, and its whole phrase."""

import re
from collections.abc import Collection

from kgplatform.corpus.records import Argument
from kgplatform.language.lexicon import Lexicon
from kgplatform.language.names import MAX_NAME, NAME, NOUN, PRONOUN, UNTYPED, Span, name_key
from kgplatform.models.corpus import vocabulary as v
from kgplatform.models.corpus.grammar import TIMES, is_the_company
from kgplatform.models.corpus.naming import label_type
from kgplatform.models.corpus.spans import phrase_span
from kgplatform.models.corpus.words import Parse, Word

_COMPLEMENTS = ("of", "with", "to", "against")
_POINTING = frozenset("other such same own only little".split())


class Arguments:
    """Reads the noun phrases of one sentence."""

    def __init__(self, parse: Parse, lexicon: Lexicon) -> None:
        self.text = parse.text
        self._lexicon = lexicon

    def of(self, word: Word, without: Collection[Word] = ()) -> Argument | None:
        """The argument that this word heads, or None if it is no entity. Its phrase stops short of `without`."""
        span = phrase_span(word, without)
        word = self.core(word)
        if (
            self.text[word.end : word.end + 2].removeprefix("-").isalpha()
            and self.text[word.end] == "-"
            and word.head.lower != "based"
        ):
            return None  # half of a hyphenated word
        if word.referent:
            argument = Argument(*word.referent.spelling, span)
        elif word.tag in v.RELATIVE_TAGS or word.tag == "EX" or not any(map(str.isalnum, word.text)):
            return self._amount(word, span)
        elif (
            word.tag in ("PRP", "PRP$", "DT")
            or word.lemma in v.EMPTY_NOUNS
            or is_the_company(word)
            or (word.lower in v.QUANTIFIERS and not word.label)
            or word.lower in ("former", "latter")
        ):
            argument = Argument(word.text, UNTYPED, PRONOUN, span)
        elif word.tag[:2] in ("NN", "JJ", "CD", "FW") or word.label or word.tag in ("VBG", "VBN"):
            argument = self._common(word, span, without)
        else:
            return None
        return argument if len(argument.text) <= MAX_NAME else None

    def each(self, word: Word, without: Collection[Word]) -> list[Argument]:
        """The arguments that a word stands for: those of "they", or of "two insurers: A and B" with both of these."""
        if not (whole := self.of(word, without)):
            return []
        if word.referent and word.referent.members:
            return [Argument(*member.spelling, whole.span) for member in word.referent.members]
        if word.tag != "NNS" or word.referent:
            return [whole]
        second = word.before
        first = second.before.before if second and second.before and second.before.lower == "and" else None
        if first and second and first.referent and second.referent and word in first.ancestors():  # "the A and B genes"
            return [Argument(*name.spelling, whole.span) for name in (first.referent, second.referent)]
        listing = (p for p in word.all("prep") if p.lower == "including" or (p.lower == "as" and p.has({"such"})))
        lists = [*word.all("appos"), *filter(None, (p.child("pobj") for p in listing))]
        members = [name for first in lists for name in first.conjuncts() if name.is_name and name.referent]
        return [whole, *filter(None, map(self.of, members))]

    def shorter(self, word: Word) -> list[str]:
        """The keys by which a longer noun phrase can be asked for too: its bare noun, and what an act is done with."""
        word = self.core(word)
        if word.referent or word.label or word.tag not in ("NN", "NNS"):
            return []
        keys = [name_key(self._common(word, word.span, bare=True).text, NOUN)]
        inner = self._complement(word)
        if inner and word.dep in ("nsubj", "nsubjpass") and self._lexicon.nouns.get(word.lemma, "event") == "event":
            keys.append(name_key(inner[1].text, inner[1].kind))
        return keys

    def role(self, word: Word) -> Argument:
        """A noun as the role that someone has, even where it stands for them."""
        return self._common(word, phrase_span(word), bare=True)

    def core(self, word: Word) -> Word:
        """The word that a phrase is about: "Acme" in "its unit, Acme", and "voters" in "some of the voters"."""
        if word.referent:
            return word
        if word.dep == "appos" and word.head.is_name and word.head.referent and not word.is_name and not word.label:
            return word.head
        if is_quantity(word) and (whole := word.via("of")) and not whole.is_name:
            return self.core(whole)
        named = (name for name in word.all("appos") if name.referent and name.referent.kind == NAME)
        if word.tag == "NN" and (name := next(named, None)) and self._describes(word, name):
            return name
        if word.lemma in v.COMPANY_PARTS and word.tag == "NN":
            names = [
                name for name in word.all("compound", "nmod") if name.referent and name.referent.type == "organization"
            ]
            if len(names) == 1 and (word.child("poss") or names[0].label == "COMPANY") and word.before is names[0]:
                return names[0]
        return word

    def is_plain_noun(self, word: Word) -> bool:
        """A common noun that stands for itself, and so can become part of a relation."""
        return (
            word.tag in ("NN", "NNS")
            and self.core(word) is word
            and not word.referent
            and not word.label
            and word.lemma.isalpha()
        )

    def _describes(self, noun: Word, name: Word) -> bool:
        place = name.referent is not None and name.referent.type == "location"
        return not place or self._lexicon.nouns.get(noun.lemma) == "location"

    def _amount(self, word: Word, span: Span) -> Argument | None:
        number = word.child("nummod")
        if not number or word.text != "%":
            return None
        whole = self.of(inner) if (inner := word.via("of")) else None
        part = f" of {whole.text}" if whole and whole.kind != PRONOUN else ""
        return Argument(f"{number.text} percent{part}", UNTYPED, NOUN, span)

    def _complement(self, noun: Word, without: Collection[Word] = ()) -> tuple[str, Argument] | None:
        """What an act or a quality is of, or whose a thing is: "risk of stroke", "board of Acme"."""
        preposition = noun.child("prep")
        inner = preposition.child("pobj") if preposition and preposition.before is noun else None
        if not preposition or not inner or preposition in without or inner.label in TIMES or inner.child("conj"):
            return None
        abstract = noun.lemma in self._lexicon.abstract or not self._lexicon.knows(noun.lemma)
        fits = preposition.lower in _COMPLEMENTS if abstract else preposition.lower == "of"
        found = self.of(inner, [*inner.all("prep")]) if fits and noun.tag[:2] == "NN" else None
        return (preposition.lower, found) if found and found.kind != PRONOUN else None

    def _common(self, word: Word, span: Span, without: Collection[Word] = (), bare: bool = False) -> Argument:
        if word.date:
            return Argument(word.date.text, "time", NOUN, span)
        first, counted = word, False
        while (before := first.before) and (
            self._belongs(before, first, word) or (not bare and self._qualifies(before, word))
        ):
            first, counted = before, counted or before.dep == "nummod"
        while first.tag == "HYPH":
            first = next(other for other in word.subtree() if other.before is first)
        modifiers = re.sub(r" \(.*\)", "", self.text[first.start : word.start].lower())
        name = modifiers + (word.lower if counted or first.tag == "CD" or word.label or word.is_verb else word.lemma)
        type_ = label_type(word) or self._lexicon.noun_type([*modifiers.split(), word.lemma]) or UNTYPED
        if word.tag[:2] != "NN" and not word.label:
            type_ = UNTYPED
        owner = word.child("poss")
        if word.lemma in v.COMPANY_PARTS and owner and owner.referent and owner.referent.type == "organization":
            return Argument(f"{owner.referent.text}'s {name}", "organization", NAME, span)
        if not bare and (inner := self._complement(word, without)):
            name = f"{name} {inner[0]} {inner[1].text}"
        return Argument(name, type_, NOUN, span)

    def _qualifies(self, modifier: Word, noun: Word) -> bool:
        """A count, a comparison, or an adjective of an act or a quality: "40 people", "less safe", "low pressure"."""
        if modifier.head is not noun:
            return modifier.head.dep == "nummod" and modifier.head.head is noun and modifier.lower not in v.HEDGES
        if modifier.dep == "nummod":
            return modifier.lower != "one"
        if modifier.lower in ("less", "least", "fewer", "too"):
            return True
        plain = modifier.dep == "amod" and modifier.lower not in v.QUANTIFIERS and modifier.lower not in _POINTING
        return plain and noun.lemma in self._lexicon.abstract

    def _belongs(self, modifier: Word, first: Word, noun: Word) -> bool:
        """Whether the word before a name so far is part of it. Most adjectives and counts are not."""
        if noun not in modifier.ancestors() or modifier.dep in ("det", "poss", "case"):
            return False
        if modifier.tag == "HYPH" or first.tag == "HYPH" or modifier.dep == "compound" or modifier.lower in v.PRIVATIVE:
            return True
        if modifier.dep == "nummod" or modifier.tag == "CD" or modifier.lower == "mln":
            return noun.lower in v.STAKES - {"share"} or self._lexicon.nouns.get(noun.lemma) in ("finance", "time")
        return modifier.dep == "amod" and (
            modifier.label == "NORP"
            or self.text[modifier.start : noun.start].lower() + noun.lemma in self._lexicon.nouns
        )


def is_quantity(word: Word) -> bool:
    return word.lemma in v.QUANTIFIERS or word.tag == "CD" or word.label in ("MONEY", "QUANTITY")
