"""Where an argument's whole phrase starts and ends."""

import math
from collections.abc import Collection

from kgplatform.language.names import Span
from kgplatform.models.corpus.words import Word

_OUTSIDE = frozenset("cc conj preconj appos case parataxis".split())


def phrase_span(word: Word, without: Collection[Word] = ()) -> Span:
    """The whole phrase, without what is coordinated with it or set off by commas."""
    start, end = word.span
    for child in word.children:
        if child.dep == "punct" or child.dep == "preconj":
            continue
        branch = list(child.subtree())
        first = min(branch, key=lambda other: other.start)
        cut = any(other in branch for other in without)
        if child.start < word.start:
            start = word.start if cut else min(start, first.start)
        elif cut or child.dep in _OUTSIDE or (first.before and first.before.text in (",", ";", ":", "--", "—", "(")):
            break
        else:
            end = max(end, _end_of(child))
    return start, end


def with_adjuncts(span: Span, verb: Word) -> Span:
    """An object's phrase, run on over what the verb adds straight after it: "Zeta for 10 mln dlrs"."""
    start, end = span
    for adjunct in verb.all("prep", "npadvmod", "advmod", "advcl", "xcomp", "ccomp", "dative", "oprd"):
        if adjunct.dep == "advcl" and adjunct.child("nsubj", "nsubjpass"):
            continue
        first = adjunct.first()
        before = first.before.before if first.before and first.before.text in ("''", '"', "”") else first.before
        if before and before.end == end:
            end = _end_of(adjunct)
    return start, end


def _end_of(head: Word) -> int:
    """Where a branch ends, short of any clause or apposition in it that a comma sets off."""
    branch = list(head.subtree())
    asides = (word.first() for word in branch[1:] if word.dep in ("relcl", "acl", "appos", "advcl"))
    limit = min(
        (first.start for first in asides if first.start > head.start and first.before and first.before.text == ","),
        default=math.inf,
    )
    return max([head.end, *(word.end for word in branch if word.dep != "punct" and word.end <= limit)])
