"""What pronouns and "the company" stand for. A reference is resolved only if nothing competes for it."""

from collections.abc import Iterable

from kgplatform.language.lexicon import Lexicon
from kgplatform.language.names import NAME, NOUN, UNTYPED
from kgplatform.models.corpus import vocabulary as v
from kgplatform.models.corpus.grammar import SUBJECTS
from kgplatform.models.corpus.naming import Names
from kgplatform.models.corpus.words import Parse, Referent, Word

_GENDERS = {**dict.fromkeys(["he", "him", "his"], "m"), **dict.fromkeys(["she", "her"], "f")}
_INSTITUTIONS = frozenset("organization government government_agency military location".split())


class Discourse:
    """Reads a document's sentences in order, and sets `Word.referent`."""

    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._names = Names(lexicon)
        self._previous: list[Word] = []  # the words of the last sentence that refer to something

    def read(self, parse: Parse) -> None:
        self._names.read(parse)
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
