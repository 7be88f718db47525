"""The marker of the verb or event noun that links two phrases of a sentence.

Readers and NLI models take "agreed to buy" for "bought", and a stake for ownership, so this is no feature but a gate.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from kgplatform.language.names import Span
from kgplatform.models.corpus import vocabulary as v
from kgplatform.models.corpus.events import event_stance
from kgplatform.models.corpus.grammar import SUBJECTS, is_infinitive, is_presupposed, verb_above
from kgplatform.models.corpus.markers import Stance, own_marker
from kgplatform.models.corpus.stakes import stake_in
from kgplatform.models.corpus.trees import Trees
from kgplatform.models.corpus.triples import Triples, with_arguments
from kgplatform.models.corpus.words import Parse, Word
from kgplatform.models.pretrained import exclusive

UNSURE = "may"  # for a condition, a question, or a clause that the text neither asserts nor marks
_PAST = frozenset("former formerly previously onetime erstwhile".split())


class Link(NamedTuple):
    marker: str = ""
    partial: bool = False  # it goes through a minority stake
    ended: bool = False
    words: tuple[str, ...] = ()  # the lemmas on the way
    steps: int | None = None  # None if the known phrase is not in the tree
    role: str = ""  # of the answer
    between: int = 0  # the names on the way
    listed: bool = False  # whether the answer is coordinated with another phrase
    verbs: tuple[str, ...] = ()  # the lemmas of those that link
    parted: bool = False  # whether one end has sold or lost the other


class Gate:
    def __init__(self, trees: Trees) -> None:
        self._parsed, self._lexicon = trees.of, trees.lexicon

    @exclusive()
    def verbs(self, text: str) -> set[int]:
        """Where its verbs start."""
        return {parse.offset + word.start for parse in self._parsed(text) for word in parse.words if word.is_verb}

    @exclusive()
    def link(
        self, text: str, answer: Span, known: Sequence[Span], means: Callable[[str], bool] = lambda _: False
    ) -> Link:
        """By the shortest way from the answer to a known phrase; with none, by the verb above the answer.

        A way through a verb that `means` what is asked comes first: "plans to buy B, its supplier" is a plan.
        """
        for parse in self._parsed(text):
            if word := _head(parse, answer):
                word = (word.is_verb and verb_above(word)) or word  # a clause's own marker is part of the answer
                ways = (_way(word, other) for span in known if (other := _head(parse, span)))
                way = min(
                    filter(None, ways), key=lambda way: (not any(map(means, _verbs(way))), len(way)), default=None
                )
                if way == [word] and not word.is_verb:  # as for the dates in brackets after a name
                    return Link(steps=0)
                return self._link(Triples(parse, self._lexicon, len), way or _up(word), bool(way))
        return Link()

    def _link(self, triples: Triples, way: list[Word], joined: bool) -> Link:
        stances = [self._stance(triples, word) for word in _linking(way)]
        stance = with_arguments(next(filter(None, stances), ()), way[0], *way[-1:] * joined)
        marker = " ".join(stance or ())
        if ended := marker in ("no longer", "use to"):
            marker = ""
        stakes = (stake_in(word, verb_above(word) or word, triples.arguments) for word in way if not word.is_verb)
        inner = [word for word in way[1:-1] if word.dep != "conj" or word.is_verb]
        return Link(
            marker,
            any(stake and not stake[1] and stake[0] in way for stake in stakes),
            ended or any(word.has(_PAST) for word in way[1 : -1 if joined else None]),
            tuple(word.lemma for word in way[1 : -1 if joined else None] if not word.is_name),
            len(inner) if joined else None,
            "subject" if way[0].first_conjunct().dep in SUBJECTS else way[0].first_conjunct().dep,
            sum(
                word.is_name and word.first_conjunct() not in (way[0].first_conjunct(), way[-1].first_conjunct())
                for word in inner
            ),
            len(way[0].first_conjunct().conjuncts()) > 1,
            tuple(word.lemma for word in _linking(way)),
            any(word.lemma in v.PARTING and word.tag in ("VBD", "VBN") for word in _linking(way))
            and not any(word.lower == "to" or word.dep == "dative" for word in way),
        )

    def _stance(self, triples: Triples, word: Word) -> Stance:
        if not word.is_verb:
            if word.lemma in ("offer", "bid"):
                return (triples.stances.intent(word)[0] or (UNSURE,)) if word.via("for") else ()
            base = v.EVENT_NOUNS[word.lemma][0]
            stance = event_stance(triples, word, base)[0]
            return (UNSURE,) * (base.removesuffix(" with") in v.DEALING) if stance is None else stance
        stance = triples.stances.of(word).stance
        if stance is None:  # the rules also leave out what they cannot attach
            verbs = [word, *(above for above in word.ancestors() if above.is_verb)]
            doubtful = (
                triples.stances.is_question
                or not is_presupposed(word)
                or any(
                    is_infinitive(verb) or verb.dep == "ccomp" or own_marker(verb) != () or verb.child("mark")
                    for verb in verbs
                    if triples.stances.of(verb).stance != ()
                )
                or (word.tag == "VBG" and word.lemma in v.DEALING)
            )
            return own_marker(word) or (UNSURE,) * doubtful
        return stance


def _head(parse: Parse, span: Span) -> Word | None:
    """The highest word of a span of the paragraph. What stands in brackets goes with the word before them."""
    start, end = (offset - parse.offset for offset in span)
    inside = [word for word in parse.words if word.start < end and start < word.end]
    if not inside and start >= 0 and end <= len(parse.text):
        inside = [word for word in parse.words if word.bracket and word.end <= start][-1:]
    return min(reversed(inside), key=lambda word: sum(1 for _ in word.ancestors()), default=None)


def _way(one: Word, other: Word) -> list[Word]:
    """Through the tree, with both ends."""
    up, down = [one, *one.ancestors()], [other, *other.ancestors()]
    top = next((word for word in up if word in down), None)
    return [*up[: up.index(top) + 1], *reversed(down[: down.index(top)])] if top else []


def _up(word: Word) -> list[Word]:
    way = [word, *word.ancestors()]
    return way[: next((i + 1 for i, above in enumerate(way) if above.is_verb), None)]


def _verbs(way: list[Word]) -> list[str]:
    """What its linking words mean, as verbs."""
    meant = (word.lemma if word.is_verb else v.EVENT_NOUNS.get(word.lemma, ["buy"])[0] for word in _linking(way))
    return list(meant)


def _linking(way: Iterable[Word]) -> Iterator[Word]:
    """Its verbs and event nouns, but for a verb whose clause below has already taken its marker from it."""
    words = [word for word in way if word.is_verb or word.tag[:2] in ("NN", "PR")]
    events = {word for word in words[1:-1] if word.lemma in v.EVENT_NOUNS or word.lemma in ("offer", "bid")}
    governors = set()
    for pair in pairwise(words):
        above, below = pair if pair[0] in pair[1].ancestors() else pair[::-1]
        if above.is_verb and (below.is_verb or (below in events and not below.is_verb)):
            governors.add(above)
    return (word for word in words if (word.is_verb or word in events) and word not in governors)
