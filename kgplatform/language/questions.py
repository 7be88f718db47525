"""A question, in English or as a triple, as a statement with a gap."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from itertools import pairwise
from typing import NamedTuple

from kgplatform.language.lexicon import Lexicon
from kgplatform.language.names import Span
from kgplatform.language.phrases import FUNCTION_WORDS, PREPOSITIONS, normal_form
from kgplatform.language.relation import MODALS, Oriented
from kgplatform.language.statements import statement, verb_phrase

GAP = "?"
WHO, WHERE, WHEN, AMOUNT, WHAT, CLAUSE = "who", "where", "when", "amount", "what", "clause"
WORD = re.compile(
    r"['’]s\b|n['’]t\b|(?:\w\.){2,}|\w+(?=n['’]t\b)|[$€£]?\w+(?:(?:[-&/.,](?=\d)|[-&/]|['’](?!s\b))\w+)*|\S"
)

TIMED = (" in", " on", " at", " since", " until")  # how a relation ends whose object may be a time
AGENTS = frozenset({"person", "organization", "people", "government", "government_agency"})

_PLACES = ("location", "geography", "building", "astral_body")
_POSSIBLE, _LIKELY = 0.2, 0.4  # the shares of a type that a question asks for
_WANTED = {"who": WHO, "whom": WHO, "whose": WHO, "where": WHERE, "when": WHEN, "why": CLAUSE, "how": CLAUSE}
_WANTED |= {"what": WHAT, "which": WHAT}
_UNSAID = {WHERE: ("in", "at", "to", "on"), WHEN: ("in", "on")}  # the prepositions that such a word stands for
_BE, _HAVE, _DO = ({*forms.split()} for forms in ("is are was were am 's", "has have had", "do does did"))
_AUXILIARIES = _BE | _HAVE | _DO | MODALS | {"wo", "ca"}
_DETERMINERS = frozenset("a an the its his her their our my your 's this that these those and".split())
_PARTICLES = frozenset("up out over off down back away".split())
_REQUEST = re.compile(
    r"(?i)^(?:please )?(?:(?:can|could|do) you (?:tell me|know),? (?=wh|how)|tell me,? (?=wh|how)|"
    r"(?P<list>list|name|give me|show me) (?:all )?)"
)


class Expected(NamedTuple):
    """What kind of thing a triple's gap stands for."""

    noun: str = ""  # to ask with, if one type stands out
    types: tuple[tuple[str, float], ...] = ()  # with their probabilities, likeliest first


class Frame(NamedTuple):
    """In the question's own words. One end is GAP, unless the answer is yes or no."""

    subject: str
    relation: str  # empty if the question has no frame but its words
    object: str
    tail: str = ""  # what follows the object
    question: str = ""  # for the reader
    wanted: str = ""  # what kind of word asks; empty for a triple
    kind: str = ""  # the noun of "which bank" or "how many seats"
    unsaid: tuple[str, ...] = ()  # prepositions, of which one joins the relation to the gap
    expected: Expected = Expected()

    @property
    def is_open(self) -> bool:
        return GAP in (self.subject, self.object)

    @property
    def is_claim(self) -> bool:
        """Whether it is a whole sentence, to be found true or false."""
        return not self.relation and not self.is_open

    @property
    def is_list(self) -> bool:
        """Whether it asks for the stored edges of an entity, a pair or a relation, and for no reading."""
        return self.relation == GAP or self.subject == self.object == GAP

    @property
    def words(self) -> str:
        return " ".join(
            part for part in (self.subject, self.relation, self.object, self.tail, self.kind) if part != GAP
        )

    def relations(self, lexicon: Lexicon) -> list[Oriented]:
        """The relation texts that would state an answer. The first stands for them all."""
        phrases = [f"{self.relation} {preposition}" for preposition in self.unsaid] or [self.relation]
        return [Oriented(*normal_form(phrase, lexicon)) for phrase in phrases]

    def filled(self, answer: str, lexicon: Lexicon, marker: str = "", preposition: str = "") -> str:
        """The statement that an answer makes; with a marker, as a plan or a denial."""
        if not self.relation:
            return f"{self.question} {answer}." if self.is_open else self.subject
        subject, object_ = (answer if end == GAP else end for end in (self.subject, self.object))
        relation = f"{self.relation} {preposition or self.unsaid[0]}" if self.unsaid else self.relation
        if marker:
            text, turned = normal_form(relation, lexicon)
            relation, (subject, object_) = f"{marker} {text}", (object_, subject) if turned else (subject, object_)
        if marker or not self.wanted:
            return statement(subject, relation, f"{object_} {self.tail}".strip(), lexicon)
        return " ".join(filter(None, (subject[:1].upper() + subject[1:], relation, object_, self.tail))) + "."


def worded_triple(frame: Frame, lexicon: Lexicon, expect: Callable[[str, bool], Expected]) -> Frame:
    """With an English question. A reader finds little for "Ana is a citizen of what?", and much for "Which country".

    `expect` takes a relation, and whether its subject is asked for.
    """
    text, turned = normal_form(frame.relation, lexicon)
    known, subject = (frame.object, not turned) if frame.subject == GAP else (frame.subject, turned)
    expected = expect(text, subject)
    shares, (verb, _, last) = defaultdict(float, expected.types), text.rpartition(" ")
    which = f"Which {expected.noun}" if expected.noun else "What"
    place, time = sum(shares[type_] for type_ in _PLACES), shares["time"]
    other = expected.noun and place + time < _LIKELY
    if subject:
        asking = "Who" if sum(shares[type_] for type_ in AGENTS) >= _LIKELY else "What"
        question = statement(asking, text, known, lexicon)[:-1]
    elif verb and " " not in verb.removeprefix("be ") and last in ("in", "on", "at") and not other:
        asking = "Where or when" if last == "on" or min(place, time) >= _POSSIBLE else ("Where", "When")[time > place]
        question = f"{asking} {_fronted(known, verb, lexicon)}"
    else:
        question = f"{'Who' if shares['person'] >= _LIKELY else which} {_fronted(known, text, lexicon)}"
    return frame._replace(question=f"{question}?", expected=expected)


def _fronted(subject: str, relation: str, lexicon: Lexicon) -> str:
    """As after a question word: "did Ana play for", "is Ana a citizen of"."""
    first, *rest = verb_phrase(relation.split(), lexicon).split()
    if first in _BE | _DO | MODALS:
        return " ".join([first, subject, *(["a", *rest[1:]] if rest[:1] == ["the"] else rest)])
    return f"{'does' if first == lexicon.present(relation.split()[0]) else 'did'} {subject} {relation}"


def frame_of_claim(text: str) -> Frame:
    return Frame(str(text), "", "", wanted=WHAT)


def frame_of_question(
    text: str, names: Sequence[Span], lexicon: Lexicon, verbs: Callable[[], Collection[int]]
) -> Frame:
    """`names` are read as one word each. `verbs` gives where a tagger finds verbs, and is called only in doubt."""
    request = _REQUEST.match(text)
    words = [word for word in _words(text, names) if word.start >= (request.end() if request else 0)]
    while words and words[-1].text in "?.!":
        words.pop()
    if request and request["list"] and words:
        return _Grammar(text, lexicon, verbs).described(words)._replace(question=text, wanted=WHAT)
    frame = _Grammar(text, lexicon, verbs).frame(words) if words else None
    question = text if text.endswith("?") else f"{text.rstrip('.')}?"
    return (frame or Frame(text.rstrip("?"), "", GAP, wanted=WHAT))._replace(question=question)


class _Word(NamedTuple):
    text: str
    lower: str  # empty for a name
    start: int
    end: int


def _words(text: str, names: Sequence[Span]) -> list[_Word]:
    found = [_Word(text[start:end], "", start, end) for start, end in names]
    free = (m for m in WORD.finditer(text) if not any(start < m.end() and m.start() < end for start, end in names))
    found += [_Word(m[0], m[0].lower().replace("’", "'"), *m.span()) for m in free]
    return sorted(found, key=lambda word: word.start)


class _Grammar:
    def __init__(self, text: str, lexicon: Lexicon, verbs: Callable[[], Collection[int]]) -> None:
        self._text, self._lexicon, self._verbs = text, lexicon, verbs

    def frame(self, words: list[_Word]) -> Frame | None:
        if words[0].lower in _AUXILIARIES:
            subject, predicate = self._inverted([word for word in words if word.lower != "n't"])  # "Didn't A buy B?"
            return self._split(subject, predicate)._replace(wanted=WHAT) if predicate else None
        at = next((i for i, word in enumerate(words) if word.lower in _WANTED), None)
        if at is None:
            return None
        preposition = words[at - 1].lower if at and words[at - 1].lower in PREPOSITIONS else ""
        before, asking = words[: at - bool(preposition)], words[at].lower
        wanted, kind, rest = self._asked(asking, words[at + 1 :])
        if before and before[-1].text != ",":  # "Acme bought what?"
            frame = self._in_place(words[:at], rest)
        elif frame := self._fronted(rest, wanted, preposition, asking):
            frame = frame._replace(tail=f"{frame.tail} {self._joined(before[:-1])}".strip())
        return frame and frame._replace(wanted=wanted, kind=kind)

    def described(self, words: list[_Word]) -> Frame:
        """What "the children of Ana" are; "Ana's wife" is the wife of Ana."""
        lower = [word.lower for word in words]
        if lower[1:2] == ["'s"] and words[2:]:
            return Frame(GAP, f"is {self._singular(words[2:])} of", words[0].text)
        cut = next((i for i, word in enumerate(lower) if word in PREPOSITIONS), len(words))
        if cut in (0, len(words), len(words) - 1):
            return Frame(GAP, "is", self._joined(words))
        return Frame(GAP, f"is {self._singular(words[:cut])} {lower[cut]}", self._joined(words[cut + 1 :]))

    def _singular(self, words: list[_Word]) -> str:
        *first, last = words[words[0].lower in ("the", "a", "an") and len(words) > 1 :]
        lemma = self._lexicon.noun_lemma(last.lower) if last.lower else last.text
        article = "a" if lemma != last.text.lower() or words[0].lower in ("a", "an") else "the"
        return " ".join([article, *(word.text for word in first), lemma])

    def _asked(self, asking: str, rest: list[_Word]) -> tuple[str, str, list[_Word]]:
        """What is wanted, the noun that says so, and the words after that."""
        wanted = _WANTED[asking]
        if asking == "how" and rest and rest[0].lower not in _AUXILIARIES:
            wanted, rest = AMOUNT, rest[rest[0].lower in ("much", "many") :]
        elif asking not in ("what", "which", "whose"):
            return wanted, "", rest
        ends = [i for i, word in enumerate(rest) if word.lower in _AUXILIARIES or self._is_tensed(word)]
        ends = [i for i in ends if i or asking == "what" or wanted == AMOUNT] or self._bare_verbs(rest)
        end = next((i for i in ends if not (i + 1 in ends and self._may_be_noun(rest[i]))), 0)
        kind = self._joined(rest[:end])
        if wanted == WHAT and self._lexicon.noun_type([self._lexicon.noun_lemma(kind.rpartition(" ")[2])]) == "time":
            wanted = WHEN
        return wanted, kind, rest[end:]

    def _fronted(self, words: list[_Word], wanted: str, preposition: str, asking: str) -> Frame | None:
        if not words:
            return None
        first, adverbial = words[0].lower, bool(preposition) or wanted in (WHERE, WHEN, CLAUSE)
        following = next(
            (word for word in words[1:] if word.lower not in ("not", "n't") and not self._is_adverb(word)), None
        )
        if first not in _AUXILIARIES or not following or (self._goes_with(first, following) and not adverbial):
            return self._split(GAP, words)
        subject, predicate = self._inverted(words)
        stranded = self._stranded(predicate)
        if first in _BE and not (adverbial or stranded or any(map(self._is_verb_form, predicate[1:2]))):
            named = len(words) == 2 or wanted == AMOUNT  # "Who is Ana?", "How old is Ana?"
            return Frame(self._joined(words[1:]), words[0].text, GAP) if named else self.described(words[1:])
        if first in _HAVE and len(predicate) == 1:
            return self._split(GAP, words)
        whole = self._joined(predicate)
        if preposition or wanted == CLAUSE:
            return Frame(subject, f"{whole} {preposition or ('because of' if asking == 'why' else 'by')}", GAP)
        if wanted in _UNSAID and stranded != len(predicate):
            return Frame(subject, whole, GAP, unsaid=_UNSAID[wanted])
        gap = stranded or self._after_verb(predicate)
        return Frame(subject, self._joined(predicate[:gap]), GAP, self._joined(predicate[gap:]))

    def _in_place(self, before: list[_Word], after: list[_Word]) -> Frame | None:
        verbs = [i for i, word in enumerate(before) if i and (word.lower in _AUXILIARIES or self._is_tensed(word))]
        if not verbs:
            return None
        return Frame(self._joined(before[: verbs[0]]), self._joined(before[verbs[0] :]), GAP, self._joined(after))

    def _split(self, subject: str, predicate: list[_Word]) -> Frame:
        """The object is the first name, or else what follows the verb and its prepositions."""
        name = next((i for i, word in enumerate(predicate) if not word.lower), None)
        if name and not any(word.lower == "'s" for word in predicate[name + 1 : name + 2]):
            relation = self._joined(predicate[: name - (predicate[name - 1].lower == "the")])
            return Frame(subject, relation, predicate[name].text, self._joined(predicate[name + 1 :]))
        cut = 1
        while cut < len(predicate) and (
            predicate[cut].lower in PREPOSITIONS | _PARTICLES | {"not"}
            or self._goes_with(predicate[cut - 1].lower, predicate[cut])
        ):
            cut += 1
        return Frame(subject, self._joined(predicate[:cut]), self._joined(predicate[cut:]))

    def _inverted(self, words: list[_Word]) -> tuple[str, list[_Word]]:
        """The subject that follows an auxiliary, and the predicate as a statement has it."""
        auxiliary, *rest = words
        negation = [_Word("not", "not", -1, rest.pop(0).start)] if rest and rest[0].lower == "n't" else []
        lemma = {"wo": "will", "ca": "can", "'s": "is"}.get(auxiliary.lower, auxiliary.lower)
        cut = self._subject_end(lemma, rest)
        subject, predicate = self._joined(rest[:cut]), [*negation, *rest[cut:]]
        verb = next(
            (i for i, word in enumerate(predicate) if word.lower in self._lexicon.verbs and not self._is_adverb(word)),
            None,
        )
        if lemma in _DO and verb is not None and predicate[0].lower != "not":
            inflect = {"did": self._lexicon.past, "does": self._lexicon.present}.get(lemma, str)
            predicate[verb] = predicate[verb]._replace(text=inflect(predicate[verb].lower))
            return subject, predicate
        return subject, [auxiliary._replace(text=lemma, lower=lemma), *predicate]

    def _subject_end(self, auxiliary: str, words: list[_Word]) -> int:
        free = [i for i in range(1, len(words)) if words[i - 1].lower not in _DETERMINERS | PREPOSITIONS]
        cuts = [i for i in free if self._goes_with(auxiliary, words[i]) or words[i].lower == "not"]
        if auxiliary in _BE:
            described = (
                i
                for i in free
                if words[i].lower in ("a", "an", "the") or (not words[i - 1].lower and words[i].lower != "'s")
            )
            cuts = sorted([*cuts[-1:], *described])
        elif len(cuts) > 1 and words[cuts[0] - 1].lower:
            tagged = self._verbs()
            cuts = [i for i in cuts if words[i].start in tagged] or cuts
        last = words[-1].lower if len(words) - 1 in free else ""
        cut = cuts[0] if cuts else len(words) - (last in PREPOSITIONS or last in self._lexicon.adjectives)
        return cut - (cut > 1 and self._is_adverb(words[cut - 1]))

    def _stranded(self, predicate: list[_Word]) -> int:
        """How many words reach to a preposition that lacks its object; 0 if none does."""
        lower = [*(word.lower for word in predicate), "or"]
        ends = [
            i + 1 for i, word in enumerate(lower[:-1]) if word in PREPOSITIONS and lower[i + 1] in PREPOSITIONS | {"or"}
        ]
        return ends[-1] if ends else 0

    def _after_verb(self, predicate: list[_Word]) -> int:
        """After the last verb that has no object."""
        lower = [*(word.lower for word in predicate), "to"]
        verbs = (
            i
            for i, word in enumerate(predicate)
            if (i == 0 or self._goes_with(lower[i - 1], word) or self._is_adverb(predicate[i - 1]))
        )
        ends = [i + 1 + (lower[i + 1] in _PARTICLES) for i in verbs]
        open_ = [
            end for end in ends if lower[end] in PREPOSITIONS or lower[end] in ("last", "this", "next", "yesterday")
        ]
        return open_[-1] if open_ else len(predicate)

    def _goes_with(self, auxiliary: str, word: _Word) -> bool:
        """Whether the word is a verb in the form that the auxiliary, or "to", takes."""
        if auxiliary in _BE | _HAVE | {"be", "been", "being"}:
            return self._is_verb_form(word)
        takes_base = auxiliary in _AUXILIARIES or auxiliary in ("to", "not")
        return takes_base and word.text in self._lexicon.verbs and word.lower not in PREPOSITIONS | _PARTICLES

    def _is_verb_form(self, word: _Word) -> bool:
        lemma = self._lexicon.verb_lemma(word.lower) if word.lower and word.text.islower() else ""
        return (
            lemma in self._lexicon.verbs
            and not word.lower.endswith("s")
            and (lemma != word.lower or word.lower == self._lexicon.participle(lemma))
        )

    def _is_tensed(self, word: _Word) -> bool:
        return bool(word.lower) and self._lexicon.is_finite(word.text)

    def _may_be_noun(self, word: _Word) -> bool:
        return word.lower not in _AUXILIARIES and self._lexicon.noun_lemma(word.lower) in self._lexicon.nouns

    def _bare_verbs(self, words: list[_Word]) -> list[int]:
        return [
            i
            for i, word in enumerate(words)
            if i and word.text in self._lexicon.verbs and word.lower not in FUNCTION_WORDS
        ]

    def _is_adverb(self, word: _Word) -> bool:
        listed = word.lower in self._lexicon.others and word.lower not in self._lexicon.nouns
        return word.lower in ("first", "still", "also", "ever", "now") or (listed and word.lower.endswith("ly"))

    def _joined(self, words: list[_Word]) -> str:
        spaces = ("" if a.end == b.start else " " for a, b in pairwise(words))
        return "".join(word.text + next(spaces, "") for word in words)
