"""Proper names within one document: where each begins, its type, and the fuller name that it shortens."""

import re
from collections import defaultdict

from kgplatform.language.lexicon import Lexicon
from kgplatform.language.names import NAME, UNTYPED, legal_form, name_words
from kgplatform.models.corpus import vocabulary as v
from kgplatform.models.corpus.grammar import is_title
from kgplatform.models.corpus.terms import define
from kgplatform.models.corpus.words import Parse, Referent, Word

_TYPES = {
    **dict.fromkeys(["ORG", "COMPANY"], "organization"),
    **dict.fromkeys(["GPE", "LOC"], "location"),
    **dict.fromkeys(["DATE", "TIME"], "time"),
    **{"PERSON": "person", "NORP": "people", "FAC": "building", "PRODUCT": "product", "EVENT": "event"},
    **{"WORK_OF_ART": "art", "LAW": "law", "LANGUAGE": "language", "MONEY": "finance"},
}


def label_type(word: Word) -> str | None:
    return _TYPES.get(word.label)


class Names:
    """Reads a document's sentences in order, and sets `Word.referent` on names."""

    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._short: dict[tuple[str, ...], dict[tuple[str, ...], Referent]] = defaultdict(dict)
        self._bare: set[tuple[str, ...]] = set()  # short names that were used before any full one
        self._sure: dict[tuple[str, ...], str] = {}  # the types that are beyond doubt
        self.terms: dict[str, Referent] = {}  # acronyms and defined terms, as they are written

    def read(self, parse: Parse) -> None:
        for word in parse.words:
            if word.tag[:2] == "NN" and word.text.istitle() and (word.lower,) in self._short and not word.child("det"):
                word.tag = "NNP"  # "Pence" at the start of a sentence
            elif word.tag[:2] == "NN" and not word.is_name and self._is_unknown_name(word):
                word.tag = "NNP"
            elif word.tag == "NNP" and self._is_office(word):
                word.tag = "NN"
            if word.is_name and not self._is_part_of_name(word) and any(map(str.isalnum, word.text)):
                word.referent = self._named(word, parse)
            elif word.text in self.terms and word.tag[:2] == "NN" and not self._is_part_of_name(word):
                word.tag, word.referent = "NNP", self.terms[word.text]
            if word.aside:
                self.read(word.aside)
                define(word, parse, self.terms, self._lexicon)

    def _is_unknown_name(self, word: Word) -> bool:
        inside = word.before is not None and word.before.text.isalpha()
        return (
            not word.text.islower()
            and not word.label
            and word.text[0].isupper()
            and (inside or not (self._lexicon.knows(word.text) or word.child("prep")))
        )

    def _is_office(self, word: Word) -> bool:
        """ "The Minister" is no name."""
        alone = not word.label and word.dep != "compound" and not word.child("compound") and word.text not in self.terms
        return alone and bool(word.child("det", "poss", "prep")) and is_title(word, self._lexicon)

    def _is_place(self, word: Word, words: tuple[str, ...]) -> bool:
        """Whether it is used as one: "in Dunwich", "sailed to Dunwich"."""
        preposition = word.first_conjunct().head
        towards = preposition.lower in ("to", "from", "into") and preposition.head.lemma in self._lexicon.motion
        used = word.label in ("GPE", "LOC") and (towards or preposition.lower in ("in", "near"))
        return used or (self._sure.get(words) == "location" and word.label != "COMPANY")

    def _is_part_of_name(self, word: Word) -> bool:
        head = word.head
        if word.dep != "compound" or not head.is_name or {word.label, head.label} & {"COMPANY", "NAME"}:
            return False
        return not (word.label and (head.label == "PERSON" or is_title(head, self._lexicon)) and word.label != "PERSON")

    def _goes_before(self, before: Word, first: Word, name: Word) -> bool:
        """Whether the word before a name so far is part of it. A person's title or employer is not."""
        if name.label in ("COMPANY", "NAME") or before.head not in (first, name) or not before.is_name:
            return False
        if name.label == "PERSON":
            return self._is_part_of_name(before) and before.lower in self._lexicon.genders
        return self._is_part_of_name(before) and (before.lower == "general" or not is_title(before, self._lexicon))

    def _named(self, word: Word, parse: Parse) -> Referent:
        first = word
        while first.before and self._goes_before(first.before, first, word):
            first = first.before
        text = word.text if first is word else parse.text[first.start : word.end]
        text = re.sub(r"(?<= [A-Z])\.$", "", text) if word.end == len(parse.text) else text
        word.opening = first.start
        if text in self.terms:
            return self.terms[text]
        words = name_words(text)
        title = (
            first.before
            if first.before and first.before.head is word and is_title(first.before, self._lexicon)
            else None
        )
        gender = v.HONORIFICS.get(title.lower.rstrip("."), "") if title else ""
        type_ = "person" if title and word.label != "COMPANY" else self._name_type(word, text, words)
        if type_ == "person" and len(words) > 1:
            gender = gender or self._lexicon.genders.get(words[0], "")
        if title and type_ == "person":
            self._sure[words] = type_
        elif self._is_place(word, words):
            self._sure[words] = "location"
            return Referent(text, "location", NAME, sure=True)
        sure = words in self._sure and not legal_form(text)
        name = Referent(text, self._sure[words] if sure else type_, NAME, gender, sure)
        if type_ == "person" and len(words) == 1 and (shared := self._shared_surname(word)):
            name = Referent(f"{text} {shared}", type_, NAME, self._lexicon.genders[word.lower])
        if known := self._known(word, name):
            return known
        if title and gender == "f" and len(words) == 1:  # so that "Mrs. Lind" never joins her husband
            return name._replace(text=parse.text[title.start : word.end])
        return self._introduce(name)

    def _name_type(self, word: Word, text: str, words: tuple[str, ...]) -> str:
        if word.label == "COMPANY" or legal_form(text):
            return "organization"
        if " ".join(words) in self._lexicon.places and (
            word.label != "PERSON" or words[0] not in self._lexicon.genders
        ):
            return "location"
        clause = word.head.child("ccomp") if word.dep == "nsubj" else None
        if clause and word.head.lemma in v.SPEECH and clause.lemma in v.CORPORATE and clause.has({"it"}):
            return "organization"
        if label := label_type(word):
            return label
        if word.label == "NAME":
            head = text.lower().split(" of ")[0].split()[-1]
            return self._lexicon.nouns.get(head, UNTYPED) if " of " in text or "'s " in text else UNTYPED
        if len(words) > 1 and words[0] in self._lexicon.genders and len(words) < 4:
            return "person"
        return (self._lexicon.nouns.get(words[-1]) if len(words) > 1 or word.has({"the"}) else None) or UNTYPED

    def _shared_surname(self, word: Word) -> str | None:
        """The surname that "Bill" takes in "Bill and Hillary Clinton"."""
        partner = word.child("conj") or (word.head if word.dep in ("nmod", "compound") else None)
        if partner and partner.label == "PERSON" and word.lower in self._lexicon.genders and word.has({"and"}):
            given, _, surname = partner.text.rpartition(" ")
            genders = {self._lexicon.genders.get(name.lower()) for name in (given, word.text)}
            if given and None not in genders and genders not in ({"m"}, {"f"}) and (word.lower,) not in self._short:
                return surname
        return None

    def _known(self, word: Word, name: Referent) -> Referent | None:
        """The one earlier, fuller name that this one shortens."""
        words = name_words(name.text)
        candidates = self._short.get(words, {})
        if legal_form(name.text) or word.label == "NORP":
            return None
        if words in candidates:
            return candidates[words]
        place = " ".join(words) in self._lexicon.places or (word.label == "GPE" and word.head.lower == "at")
        fitting = [
            full
            for full in candidates.values()
            if not (place and (full.type != "person" or name.type != "person"))
            and (full.gender == "f" if name.gender == "f" else full.gender != "f" or not name.gender)
        ]
        if len(fitting) == 1 and words not in self._bare:
            return fitting[0]
        if not candidates and name.type == "person":
            self._bare.add(words)
        return None

    def _introduce(self, name: Referent) -> Referent:
        words = name_words(name.text)
        shorts = []
        if name.type == "person" and len(words) > 1:
            full = words[:-1] if words[-1] in ("jr", "sr", "ii", "iii") else words
            shorts = [words, full[-1:], full[-2:], *((given, full[-1]) for given in full[:-1])]
            shorts += [full[:1]] * (full[0] in self._lexicon.genders or not self._lexicon.knows(full[0]))
        elif name.type == "organization" and (len(words) > 1 or legal_form(name.text)):
            initials = "".join(word[0] for word in words if word not in ("of", "and", "the", "for"))
            prefixes = range(1, len(words)) if legal_form(name.text) or not self._lexicon.knows(words[0]) else ()
            shorts = [words, *(words[:size] for size in prefixes), *[(initials,)] * (len(initials) > 2)]
        for short in shorts:
            self._short[short].setdefault(words, name)
        return name
