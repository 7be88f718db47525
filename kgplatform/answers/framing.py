"""What a question asks, and which of the store's entities it names."""

import re
from collections.abc import Callable, Collection, Iterator
from itertools import groupby
from typing import NamedTuple

from kgplatform.answers.records import LONGEST_QUESTION
from kgplatform.knowledge.records import concept
from kgplatform.language.lexicon import Lexicon
from kgplatform.language.names import MAX_GIVEN_BYTES, NAME, Span, name_key, tidy
from kgplatform.language.phrases import FUNCTION_WORDS, content_words
from kgplatform.language.questions import GAP, WORD, Frame, frame_of_claim, frame_of_question
from kgplatform.loaders.files import is_text
from kgplatform.runtime.context import Context
from kgplatform.runtime.errors import InputError
from kgplatform.store.lookup import synonyms_of
from kgplatform.store.naming import find_entities
from kgplatform.store.passages import known_keys

type Question = str | tuple[str, str, str]

KIND = re.compile(r"\b(?:an?|any|some) ((?:[a-z][\w-]* ?){1,3})")  # any member will do
_LONGEST_NAME = 14  # words


class Claim(str):
    """A statement, asked as whether it holds."""


class Framed(NamedTuple):
    frame: Frame
    names: dict[str, tuple[int, ...]]  # as asked, each with its entities; none if the store has no such name
    ends: tuple[tuple[int, ...] | None, ...] | None  # the subject's and the object's entities, if these are all it says
    knowledge: tuple[tuple[int, str], ...] = ()  # entities that are named through a stored row, each with that row

    @property
    def entities(self) -> dict[int, str]:
        return {entity: name for name, entities in self.names.items() for entity in entities}


def checked(question: Question) -> Question:
    """Tidied, or refused."""
    looks_up = not isinstance(question, str) and question[1] == GAP  # by any name that the store can hold
    if (size := sum(map(len, question))) > (most := 2 * MAX_GIVEN_BYTES if looks_up else LONGEST_QUESTION):
        raise InputError(f"A question has at most {most:,} characters, and this one has {size:,}.")
    if not is_text("".join(question)):
        raise InputError("The question is not text.")
    if isinstance(question, str):
        if not any(map(str.isalnum, question)):
            raise InputError("The question has no words.")
        return type(question)(" ".join(tidy(question).split()))
    subject, relation, object_ = parts = tidy(question[0]), " ".join(tidy(question[1]).split()), tidy(question[2])
    if parts.count(GAP) > 2 or not all(parts):
        raise InputError("A question has a subject, a relation and an object, of which at most two are ?.")
    return subject, relation, object_


def framed(context: Context, question: Question, verbs: Callable[[str], Collection[int]], taught: bool) -> Framed:
    """With `taught`, a name also stands for those that the user's rows give as its synonyms."""
    rows: list[tuple[int, str]] = []

    def entities(name: str) -> tuple[int, ...]:
        own = find_entities(context.store, name, lambda: context.lexicon)
        for other, row in synonyms_of(context.store, concept(name)) if taught else ():
            rows.extend((e, row) for e in find_entities(context.store, other, lambda: context.lexicon) if e not in own)
            own = tuple(dict.fromkeys([*own, *(entity for entity, by in rows if by == row)]))
        return own

    if not isinstance(question, str):
        subject, relation, object_ = question
        ends = {end: entities(end) for end in (subject, object_) if end != GAP}
        plain = relation == GAP or not ends
        names = {end: found for end, found in ends.items() if plain or not KIND.fullmatch(end)}
        return Framed(Frame(*question), names, (ends.get(subject), ends.get(object_)), tuple(rows))
    spans = names_in(context, question)
    if isinstance(question, Claim):
        frame = frame_of_claim(question)
    else:
        frame = frame_of_question(question, spans, context.lexicon, lambda: verbs(question))
    names = {question[start:end]: entities(question[start:end]) for start, end in spans}
    if frame.tail or not (frame.relation and frame.object):
        return Framed(frame, names, None, tuple(rows))
    both = tuple(
        None if end == GAP else names.get(end.removeprefix("the ")) or entities(end)
        for end in (frame.subject, frame.object)
    )
    return Framed(frame, names, both, tuple(rows))


def names_in(context: Context, text: str) -> list[Span]:
    """The longest stretches that the store knows as names, and the runs of capitals that are left. None cuts a run."""
    words, lexicon = list(WORD.finditer(text)), context.lexicon
    capital = [_is_capital(word[0], i == 0, lexicon) and not text.isupper() for i, word in enumerate(words)]
    bounds = [i for i in range(len(words) + 1) if i in (0, len(words)) or not (capital[i - 1] and capital[i])]
    keys = {
        (first, last): name_key(stretch, NAME)
        for first in bounds
        for last in bounds
        if first < last <= first + _LONGEST_NAME
        and _may_be_name(stretch := text[words[first].start() : words[last - 1].end()], capital[first], lexicon)
    }
    known, taken = known_keys(context.store, set(keys.values())), list[Span]()
    stretches = sorted((span for span in keys if keys[span] in known), key=lambda span: span[0] - span[1])
    for first, last in [*stretches, *_runs(capital, [word[0] for word in words])]:
        if not any(first < end and start < last for start, end in taken):
            taken.append((first, last))
    return sorted((words[first].start(), words[last - 1].end()) for first, last in taken)


def _is_capital(word: str, first: bool, lexicon: Lexicon) -> bool:
    common = word == "I" or (
        first and (lexicon.knows(word) or not content_words(word)) and word.lower() not in lexicon.genders
    )
    return word == "&" or (word[0].isalpha() and not word[0].islower() and not common)


def _may_be_name(text: str, capital: bool, lexicon: Lexicon) -> bool:
    """A name in lower case has a word that is no common one."""
    words = text.split()
    if (
        re.search(r"(?<!\.\w)\.$", text)
        or text.endswith(("'s", "’s", "?", ",", "!"))
        or (words[-1] in FUNCTION_WORDS and not capital)
        or words[0] == "the"
    ):
        return False
    rare = (not lexicon.knows(word) or word in lexicon.places for word in content_words(text))
    return capital or (
        text[0].isalnum() and words[0].lower() not in FUNCTION_WORDS and (not text.islower() or any(rare))
    )


def _runs(capital: list[bool], words: list[str]) -> Iterator[Span]:
    at = 0
    for inside, run in groupby(capital):
        size = len(list(run))
        if inside and content_words(" ".join(words[at : at + size])):
            yield at, at + size
        at += size
