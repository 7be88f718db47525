"""What names and pronouns stand for within one document. A reference is resolved only if nothing competes for it."""

from collections import defaultdict
from collections.abc import Iterable

from kgplatform.core.lexicon import Lexicon
from kgplatform.core.names import has_legal_form, name_words
from kgplatform.core.records import NAME, NOUN, UNTYPED
from kgplatform.models.extraction import vocabulary as v
from kgplatform.models.extraction.grammar import SUBJECTS, is_title
from kgplatform.models.extraction.words import Parse, Referent, Word

_TYPES = {
    **dict.fromkeys(["ORG", "COMPANY"], "organization"),
    **dict.fromkeys(["GPE", "LOC"], "location"),
    **dict.fromkeys(["DATE", "TIME"], "time"),
    **{"PERSON": "person", "NORP": "people", "FAC": "building", "PRODUCT": "product", "EVENT": "event"},
    **{"WORK_OF_ART": "art", "LAW": "law", "LANGUAGE": "language", "MONEY": "finance"},
}
_GENDERS = {**dict.fromkeys(["he", "him", "his"], "m"), **dict.fromkeys(["she", "her"], "f")}
_INSTITUTIONS = frozenset("organization government government_agency military location".split())


def label_type(word: Word) -> str | None:
    return _TYPES.get(word.label)


class Discourse:
    """Reads a document's sentences in order, and sets `Word.referent`."""

    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._short: dict[tuple[str, ...], dict[tuple[str, ...], Referent]] = defaultdict(dict)
        self._bare: set[tuple[str, ...]] = set()  # short names that were used before any full one
        self._previous: list[Word] = []  # the words of the last sentence that refer to something

    def read(self, parse: Parse) -> None:
        for word in parse.words:
            if word.is_name and not self._is_part_of_name(word):
                word.referent = self._named(word, parse)
        seen: list[Word] = []
        for word in parse.words:
            if word.lower in _GENDERS or word.lower in ("it", "its", "they", "their"):
                word.referent = self._pronoun(word, seen)
            elif is_the_company(word):
                word.referent = self._speaker(word) or self._only(seen, word) or self._topic(word, seen)
            if word.referent or (word.dep in SUBJECTS and word.tag == "NN"):
                seen.append(word)
        if seen:
            self._previous = seen

    def _is_part_of_name(self, word: Word) -> bool:
        head = word.head
        if word.dep != "compound" or not head.is_name or head.label == "COMPANY":
            return False
        return not (word.label and (head.label == "PERSON" or is_title(head, self._lexicon)) and word.label != "PERSON")

    def _named(self, word: Word, parse: Parse) -> Referent:
        first = word
        while (
            word.label != "COMPANY"
            and (before := first.before)
            and before.head in (first, word)
            and before.is_name
            and self._is_part_of_name(before)
            and not (
                is_title(before, self._lexicon)
                and (word.label == "PERSON" or before.lower.rstrip(".") not in ("general",))
            )
            and not (word.label == "PERSON" and before.lower not in self._lexicon.genders)
        ):
            first = before
        text = word.text if first is word else parse.text[first.start : word.end]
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
        name = Referent(text, type_, NAME, gender)
        if type_ == "person" and len(words) == 1 and (shared := self._shared_surname(word)):
            name = Referent(f"{text} {shared}", type_, NAME, self._lexicon.genders[word.lower])
        if known := self._known(word, name):
            return known
        if title and gender == "f" and len(words) == 1:  # so that "Mrs. Lind" never joins her husband
            return name._replace(text=parse.text[title.start : word.end])
        return self._introduce(name)

    def _name_type(self, word: Word, text: str, words: tuple[str, ...]) -> str:
        if word.label == "COMPANY" or has_legal_form(text):
            return "organization"
        if " ".join(words) in self._lexicon.places and (
            word.label != "PERSON" or words[0] not in self._lexicon.genders
        ):
            return "location"
        clause = word.head.child("ccomp") if word.dep == "nsubj" else None
        if (
            clause
            and word.head.lemma in v.SPEECH
            and any(s.lower == "it" for s in clause.all("nsubj"))
            and clause.lemma in v.DEALING
        ):
            return "organization"
        if label := label_type(word):
            return label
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
        if has_legal_form(name.text) or word.label == "NORP":
            return None
        if words in candidates:
            return candidates[words]
        place = " ".join(words) in self._lexicon.places or (
            word.label == "GPE" and word.head.lower in ("in", "at", "near")
        )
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
            shorts = [words, full[-1:], full[:1], (full[0], full[-1])]
        elif name.type == "organization" and (len(words) > 1 or has_legal_form(name.text)):
            initials = "".join(word[0] for word in words if word not in ("of", "and", "the", "for"))
            prefixes = range(1, len(words)) if has_legal_form(name.text) or words[0] not in self._lexicon.nouns else ()
            shorts = [words, *(words[:size] for size in prefixes), *[(initials,)] * (len(initials) > 2)]
        for short in shorts:
            self._short[short].setdefault(words, name)
        return name

    def _pronoun(self, word: Word, seen: list[Word]) -> Referent | None:
        if word.lower == "it" and _is_empty_it(word):
            return None
        if found := self._speaker(word) or self._subject_above(word):
            return found
        if word.lower in _GENDERS:
            return self._only([*self._previous, *seen], word)
        if word.lower == "it" and word.dep == "nsubj" and word.head.dep == "ROOT" and not seen:
            return self._topic(word, seen)
        return None

    def _topic(self, word: Word, seen: list[Word]) -> Referent | None:
        """The company that the last sentence was about: its speaker, if this one speaks too, or its only one."""
        topic = next((w for w in self._previous if w.dep in SUBJECTS and w.head.dep == "ROOT"), None)
        if topic and topic.referent and topic.referent.type == "organization":
            if word.dep == "nsubj" and {word.head.lemma, topic.head.lemma} <= v.SPEECH:
                return topic.referent
        elif word.lower == "it":
            return None
        return self._only([*self._previous, *seen], word)

    def _speaker(self, word: Word) -> Referent | None:
        """In "X said it ...", X; and in "a spokesman for X said it ...", X too."""
        for clause in (word, *word.ancestors()):
            verb = clause.head
            if clause.dep == "ccomp" and (
                verb.lemma in v.SPEECH or verb.lemma in v.ATTITUDES or verb.lemma in v.DENYING
            ):
                speaker = _subject_of(verb)
                if not speaker or speaker is word or verb.has({'"', "“", "”"}) or speaker.child("conj"):
                    return None
                own = _subject_of(clause)
                if own and own is not word and own.start < word.start and self._fitting(own, word):
                    return None if word.tag == "PRP$" or own.referent != speaker.referent else own.referent
                employer = speaker.via("for", "of", "at") or speaker.child("compound", "poss")
                speaks_for = speaker.lemma in ("spokesman", "spokeswoman", "spokesperson", "official")
                return self._fitting(
                    employer if employer and speaks_for and word.lower not in _GENDERS else speaker, word
                )
        return None

    def _subject_above(self, word: Word) -> Referent | None:
        """A possessive, or the subject of a dependent clause, refers to the nearest subject above it."""
        if word.tag != "PRP$" and word.dep not in SUBJECTS:
            return None
        for verb in word.ancestors():
            subject = verb.child(*SUBJECTS)
            if (
                subject
                and subject is not word
                and subject not in word.ancestors()
                and subject.tag not in v.RELATIVE_TAGS
            ):
                if subject.child("conj") or (word.tag != "PRP$" and self._has_rival(verb, subject, word)):
                    return None
                return self._fitting(subject, word)
        return None

    def _has_rival(self, verb: Word, subject: Word, word: Word) -> bool:
        objects = (other for other in verb.all("dobj", "dative", "attr") if other.start < word.start)
        return any(word.lower == "it" or self._fitting(other, word) for other in objects if other is not subject)

    def _only(self, words: Iterable[Word], reference: Word) -> Referent | None:
        found = {fit[:3]: fit for word in words if (fit := self._fitting(word, reference))}
        only = next(iter(found.values())) if len(found) == 1 else None
        return only if only and only.kind == NAME else None

    def _fitting(self, candidate: Word, reference: Word) -> Referent | None:
        """What the candidate stands for, if the reference agrees with that."""
        found = candidate.referent or next((w.referent for w in candidate.all("appos") if w.referent), None)
        if not found and candidate.tag in ("NN", "NNS") and not is_the_company(candidate):
            found = Referent(candidate.lemma, self._lexicon.nouns.get(candidate.lemma, UNTYPED), NOUN)
        if not found:
            return None
        if reference.lower in _GENDERS:
            fits = found.type == "person" and candidate.tag != "NNS" and found.gender in ("", _GENDERS[reference.lower])
        elif reference.lower in ("they", "their"):
            fits = found.type in ("person", "people") and (candidate.tag == "NNS" or found.type == "people")
        elif reference.tag.startswith("PRP"):
            fits = candidate.tag != "NNS" and (
                found.type in _INSTITUTIONS or (found.kind == NAME and found.type != "person")
            )
        else:
            fits = found.type == "organization" and found.kind == NAME
        return found if fits else None


def is_the_company(word: Word) -> bool:
    """A bare "the company", "the bank" or the like."""
    return (
        word.lower in v.COMPANY_NOUNS
        and word.has({"the"})
        and not word.child("compound", "amod", "nmod", "appos")
        and not word.via("of")
        and word.dep not in ("attr", "appos")
    )


def _subject_of(verb: Word) -> Word | None:
    return verb.child(*SUBJECTS) or verb.first_conjunct().child(*SUBJECTS)


def _is_empty_it(word: Word) -> bool:
    """As in "it is likely that" and "it seems"."""
    verb = word.head
    if verb.lemma in ("seem", "appear", "rain", "turn") or (verb.lemma == "be" and verb.child("ccomp", "xcomp")):
        return True
    return (
        verb.lemma == "be"
        and not verb.child("prep")
        and bool(verb.child("acomp"))
        and not any(adjective.child("prep", "xcomp") for adjective in verb.all("acomp"))
    )
