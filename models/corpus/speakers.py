"""References that point at whoever speaks: "I" and "we", and the "it" of "Acme said it"."""

from kgplatform.language.names import NAME, NOUN
from kgplatform.models.corpus import vocabulary as v
from kgplatform.models.corpus.grammar import SUBJECTS, is_empty_it, is_the_company
from kgplatform.models.corpus.words import Parse, Referent, Word

_I, _WE = frozenset(["i", "me", "my"]), frozenset(["we", "us", "our"])
_QUOTES = frozenset('"“”')
_SPOKESPEOPLE = ("spokesman", "spokeswoman", "spokesperson", "official")


class Speakers:
    """Reads a document's sentences in order, after their names."""

    def __init__(self, terms: dict[str, Referent], document: str | None) -> None:
        self._terms = terms
        self._author = Referent(f"writer of {document}", "person", NOUN) if document else None
        self._writer: Referent | None = None  # of this paragraph
        self._house: Referent | None = None  # the "we" of the document
        self._quoted: Referent | None = None  # who was last quoted in this paragraph
        self._open = False  # whether a quotation is
        self._foreign = False  # whether the paragraph is quoted from another's mail

    def begin(self, speaker: str | None) -> None:
        """A paragraph."""
        self._foreign = speaker == ""
        self._writer, self._quoted, self._open = Referent(speaker, "person", NAME) if speaker else None, None, False

    def first_person(self, parse: Parse) -> None:
        """After other references, so that "she said" has her name."""
        quoted, inside = [], {}
        for word in parse.words:
            if word.text in _QUOTES:
                self._open = word.text == "“" or (word.text == '"' and not self._open)
            elif word.tag[:3] == "PRP" and (word.lower in _I or word.lower in _WE) and word.text != "US":
                inside[word] = self._open
            elif word.is_verb and not self._open and (word.lemma in v.SPEECH or word.child("ccomp")):
                quoted += word.all("nsubj") or word.all("dobj")[:1]
        if quoted and any(word.text in _QUOTES for word in parse.words):
            named = (
                word.referent or next((n.referent for n in word.all("appos") if n.referent), None) for word in quoted
            )
            self._quoted = next(named) if len(quoted) == 1 else None
        elif quoted or not inside:
            self._quoted = self._quoted if self._open or parse.text[:1] in _QUOTES else None
        for word, quotation in inside.items():
            who = self._quoted if quotation else self._writer
            if word.lower in _I:
                word.referent = who if who and who.type == "person" and who.kind == NAME else None
                if not (who or quotation or self._foreign or any(other.text in "'‘’”\"" for other in parse.words)):
                    word.referent = self._author
            elif quotation:
                word.referent = _at_home(word) or (
                    who if who and who.type == "organization" and who.kind == NAME else None
                )
            elif not any(other.text in "'‘" for other in parse.words):
                self._house = self._terms.get("we") or self._terms.get("We") or _at_home(word) or self._house
                word.referent = _at_home(word) or (None if self._writer else self._house)
            word.certainty = 0.9


def _at_home(we: Word) -> Referent | None:
    """ "At Acme, we" and "we at Acme"."""
    fronted = [word for word in we.head.children if word.start < we.head.start] if we.dep in SUBJECTS else []
    for name in (word.child("pobj") for word in (*we.children, *fronted) if word.lower == "at"):
        if (
            name
            and name.referent
            and not name.child("det")
            and name.referent.type not in ("location", "building", "event")
        ):
            return name.referent
    return None


def reporter(word: Word) -> Referent | None:
    """In "X said it ...", X; and in "a spokesman for X said it ...", X too."""
    if not (is_the_company(word) or word.lower == "its" or (word.lower == "it" and not is_empty_it(word))):
        return None
    for clause in (word, *word.ancestors()):
        verb = clause.head
        if clause.dep == "ccomp" and (verb.lemma in v.SPEECH or verb.lemma in v.ATTITUDES or verb.lemma in v.DENYING):
            speaker, own = _subject_of(verb), _subject_of(clause)
            if not speaker or speaker is word or verb.has(_QUOTES) or speaker.child("conj"):
                return None
            if own and own is not word and own.start < word.start and own.referent != speaker.referent:
                return None
            if speaker.lemma in _SPOKESPEOPLE:
                speaker = speaker.via("for", "of", "at") or speaker.child("compound", "poss") or speaker
            found = speaker.referent or next((name.referent for name in speaker.all("appos") if name.referent), None)
            fits = found and (found.type == "organization" or (word.tag[:3] == "PRP" and found.type != "person"))
            return found if fits else None
    return None


def _subject_of(verb: Word) -> Word | None:
    return verb.child(*SUBJECTS) or verb.first_conjunct().child(*SUBJECTS)
