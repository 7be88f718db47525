"""Where the hypothesis has one concept in place of the premise's other, and a stored row says how the two relate.

No checkpoint can match "zorvatin" with "antibiotic". So such a pair is read a second time with both concepts spelled
alike. The checkpoint then judges the rest of the two sentences, and the knowledge layers add what the row changes.
"""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from typing import NamedTuple

from kgplatform.knowledge.records import EQUAL, EXCLUSIVE, LOGIC, USER, Pair
from kgplatform.language.names import Span
from kgplatform.models.corpus.trees import Trees
from kgplatform.models.knowledge.monotonicity import direction
from kgplatform.models.knowledge.terms import FUNCTION_WORDS, Bridge, Found, Spotter, Text
from kgplatform.models.knowledge.trust import DOUBTFUL, SURE, TAUGHT, trust_in

_MOST = 3
_ARTICLE = re.compile(r"\b([Aa])n? $")


class Swap(NamedTuple):
    link: Bridge
    starts: tuple[int, int]  # characters, in the respelled premise and hypothesis
    directions: tuple[int, int]  # the monotonicity there


class Respelled(NamedTuple):
    pair: Pair
    swaps: list[Swap]
    trust: int


class _Candidate(NamedTuple):
    trust: int
    link: Bridge
    places: tuple[Span, Span]  # words
    explained: int  # how many of the words in which the sentences differ lie in those places


def respell(found: Found, spotter: Spotter, trees: Callable[[], Trees]) -> Respelled | None:
    """The second reading of a pair, if it has swaps.

    A row between ordinary words is often about other senses than a sentence has, and the checkpoint knows such words
    well. So it counts only where the swap is all that differs. A row that the user gave on a new word always counts.
    """
    links = [link for link in found.links if link.fact.relation in LOGIC]
    if not links:
        return None
    texts = found.premise, found.hypothesis
    own = _own_words(*texts)
    candidates = [
        _Candidate(trust_in(link.fact, spotter), link, places, _explained(places, own))
        for link in links
        if (places := _places(link, texts, own))
        and not _is_one_word(texts, places, spotter)
        and not _is_disputed(link, found.links, spotter)
    ]
    chosen: list[_Candidate] = []
    for candidate in sorted(candidates, key=_rank, reverse=True):
        apart = not any(_overlap(*spans) for c in chosen for spans in zip(c.places, candidate.places, strict=True))
        if apart and len(chosen) < _MOST and (not chosen or candidate.trust >= min(chosen[0].trust, SURE)):
            chosen.append(candidate)
    if not chosen or (chosen[0].trust < TAUGHT and not _is_all_that_differs(texts, chosen, spotter)):
        return None
    return _rewritten(texts, chosen, spotter, trees())


def _rank(candidate: _Candidate) -> tuple[object, ...]:
    fact = candidate.link.fact
    equal = LOGIC[fact.relation] == EQUAL
    return candidate.trust, candidate.explained, fact.source == USER, fact.sense or 0, -fact.steps, equal, fact.weight


def _is_disputed(link: Bridge, links: list[Bridge], spotter: Spotter) -> bool:
    """Whether a row that is trusted as much sets apart what this one joins, or joins what it sets apart; or whether
    one of WordNet's nouns is a kind of the other, though the two words are also used alike."""
    fact, others = link.fact, [other.fact for other in links if other.concepts == link.concepts]
    if fact.relation == "IsA" and fact.sense is not None:
        alike = (other for other in others if other.relation in ("Synonym", "SimilarTo"))
        if any(trust_in(other, spotter) != DOUBTFUL for other in alike):
            return True
    exclusive, trust = LOGIC[fact.relation] == EXCLUSIVE, (trust_in(fact, spotter), fact.source == USER)
    opposed = (
        other for other in others if other.relation in LOGIC and (LOGIC[other.relation] == EXCLUSIVE) != exclusive
    )
    return any((trust_in(other, spotter), other.source == USER) >= trust for other in opposed)


def _own_words(premise: Text, hypothesis: Text) -> tuple[set[int], set[int]]:
    """In each sentence, the words that it has more of than the other, between their common start and common end."""
    first, second = premise.words, hypothesis.words
    start, end, shorter = 0, 0, min(len(first), len(second))
    while start < shorter and first[start] == second[start]:
        start += 1
    while end < shorter - start and first[-1 - end] == second[-1 - end]:
        end += 1

    def own(words: list[str], others: list[str]) -> set[int]:
        more = Counter(words) - Counter(others)
        return {i for i in range(start, len(words) - end) if words[i] in more}

    return own(first, second), own(second, first)


def _places(link: Bridge, texts: tuple[Text, Text], own: tuple[set[int], set[int]]) -> tuple[Span, Span] | None:
    """Each concept must be its sentence's own, but for the words that the two share, as "sports car" and "car" do."""
    places = []
    for side in (0, 1):
        text, partner = texts[side], link.concepts[1 - side]
        fitting = [
            span
            for span in text.terms[link.concepts[side]]
            if all(i in own[side] or _is_in(text, i, partner, link.concepts[side]) for i in range(*span))
        ]
        if not fitting:
            return None
        places.append(max(fitting, key=lambda span: len(own[side].intersection(range(*span)))))
    return (places[0], places[1]) if _explained(places, own) else None


def _explained(places: Sequence[Span], own: tuple[set[int], set[int]]) -> int:
    return sum(len(words.intersection(range(*place))) for place, words in zip(places, own, strict=True))


def _is_in(text: Text, i: int, partner: str, concept: str) -> bool:
    return text.words[i] in partner.split() or concept in partner.split() or text.words[i] in FUNCTION_WORDS


def _is_one_word(texts: tuple[Text, Text], places: tuple[Span, Span], spotter: Spotter) -> bool:
    """A wordnet relates "record" to "recording", where the sentences only have two forms of one verb."""
    first, second = (text.words[slice(*place)] for text, place in zip(texts, places, strict=True))
    return len(first) == len(second) == 1 and not {*spotter.forms(first[0])}.isdisjoint(spotter.forms(second[0]))


def _overlap(one: Span, other: Span) -> bool:
    return one[0] < other[1] and other[0] < one[1]


def _is_all_that_differs(texts: tuple[Text, Text], chosen: list[_Candidate], spotter: Spotter) -> bool:
    """Function words and inflections aside. Under the user's own rows, the hypothesis may drop a start or an end."""

    def skeleton(side: int) -> list[set[object]]:
        swapped = {i: number for number, candidate in enumerate(chosen) for i in range(*candidate.places[side])}
        words: list[set[object]] = []
        for i, word in enumerate(texts[side].words):
            if i in swapped:
                words += [{swapped[i]}] * (swapped.get(i - 1) != swapped[i])
            elif word not in FUNCTION_WORDS and (forms := spotter.forms(word)):
                words.append({*forms})
        return words

    premise, hypothesis = skeleton(0), skeleton(1)
    dropped = len(premise) - len(hypothesis)
    if dropped and not all(candidate.link.fact.source == USER for candidate in chosen):
        return False
    return any(all(map(set.intersection, hypothesis, premise[start:], strict=False)) for start in range(dropped + 1))


def _rewritten(texts: tuple[Text, Text], chosen: list[_Candidate], spotter: Spotter, trees: Trees) -> Respelled:
    """Both sentences get the hypothesis's concept, unless only the premise's is an ordinary word."""
    kept = [int(spotter.is_new(c.link.concepts[0]) or not spotter.is_new(c.link.concepts[1])) for c in chosen]
    sentences, starts = [], {}
    for side, text in enumerate(texts):
        written, done = "", 0
        for i in sorted(range(len(chosen)), key=lambda i: chosen[i].places[side]):
            start, end = text.characters(chosen[i].places[side])
            written, done, words = written + text.text[done:start], end, text.text[start:end]
            if side != kept[i]:
                words = _in_place_of(words, side, texts, chosen[i], spotter)
                words = words[0].upper() + words[1:] if not written else words
                written = _ARTICLE.sub(r"\1n " if words[0].lower() in "aeiou" else r"\1 ", written)
            starts[i, side] = len(written)
            written += words
        sentences.append(written + text.text[done:])
    swaps = []
    for i, candidate in enumerate(chosen):
        ways = [direction(trees, sentence, starts[i, side]) for side, sentence in enumerate(sentences)]
        swaps.append(Swap(candidate.link, (starts[i, 0], starts[i, 1]), (ways[0], ways[1])))
    return Respelled((sentences[0], sentences[1]), swaps, min(candidate.trust for candidate in chosen))


def _in_place_of(old: str, side: int, texts: tuple[Text, Text], swap: _Candidate, spotter: Spotter) -> str:
    """The other sentence's wording, with or without an -s as the old one is."""
    other, lemma, place = texts[1 - side], swap.link.concepts[1 - side], swap.places[1 - side]
    new = other.text[slice(*other.characters(place))] if place[0] else " ".join(other.words[slice(*place)])
    new, bare = (re.sub(r"['’]s$", "", words) for words in (new, old))
    plural, wanted = (
        words.lower() != concept and words.endswith("s")
        for words, concept in ((new, lemma), (bare, swap.link.concepts[side]))
    )
    if wanted and new.lower() == lemma and not lemma.endswith("s"):
        new = spotter.lexicon.present(new)
    elif plural and bare.lower() == swap.link.concepts[side]:
        new = lemma
    return new + old[len(bare) :]
