"""Noun phrases as arguments: the name that each goes by, its type, and its whole phrase."""

from collections.abc import Collection

from kgplatform.corpus.records import Argument
from kgplatform.language.lexicon import Lexicon
from kgplatform.language.names import MAX_NAME, NAME, NOUN, PRONOUN, UNTYPED, Span
from kgplatform.models.corpus import vocabulary as v
from kgplatform.models.corpus.naming import label_type
from kgplatform.models.corpus.references import is_the_company
from kgplatform.models.corpus.spans import phrase_span
from kgplatform.models.corpus.words import Parse, Word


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
            argument = Argument(*word.referent[:3], span)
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
            argument = self._common(word, span)
        else:
            return None
        return argument if len(argument.text) <= MAX_NAME else None

    def role(self, word: Word) -> Argument:
        """A noun as the role that someone has, even where it stands for them."""
        return self._common(word, phrase_span(word))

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
        return Argument(f"{number.text} percent", UNTYPED, NOUN, span) if number and word.text == "%" else None

    def _common(self, word: Word, span: Span) -> Argument:
        first = word
        while (before := first.before) and self._belongs(before, first, word):
            first = before
        while first.tag == "HYPH":
            first = next(other for other in word.subtree() if other.before is first)
        modifiers = self.text[first.start : word.start].lower()
        name = modifiers + (word.lower if first.tag == "CD" or word.label or word.is_verb else word.lemma)
        type_ = label_type(word) or self._lexicon.noun_type([*modifiers.split(), word.lemma]) or UNTYPED
        if word.tag[:2] != "NN" and not word.label:
            type_ = UNTYPED
        owner = word.child("poss")
        if word.lemma in v.COMPANY_PARTS and owner and owner.referent and owner.referent.type == "organization":
            return Argument(f"{owner.referent.text}'s {name}", "organization", NAME, span)
        return Argument(name, type_, NOUN, span)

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
