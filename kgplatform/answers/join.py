"""Triples that share variables."""

import re
from collections.abc import Mapping
from typing import Any

from kgplatform.answers.asker import Asker
from kgplatform.answers.framing import checked
from kgplatform.answers.records import Answer, Binding, Joined
from kgplatform.answers.search import Day, scope_of
from kgplatform.language.phrases import normal_form
from kgplatform.language.questions import GAP
from kgplatform.runtime.context import Context
from kgplatform.runtime.errors import InputError
from kgplatform.runtime.settings import DEFAULT_JUDGE

type Triple = tuple[str, str, str]

MOST_TRIPLES, MOST_BINDINGS = 8, 500
_VARIABLE = re.compile(r"\?\w*")


def join(
    context: Context,
    *triples: Triple,
    limit: int = 20,
    nli: str | None = DEFAULT_JUDGE,
    min_score: float | None = None,
    since: Day = None,
    until: Day = None,
    source: str | None = None,
    where: Mapping[str, Any] | None = None,
) -> Joined:
    """The values of variables such as "?x" that make all the triples true, the likeliest first.

    Each hop is an `ask`, with these options, and a row's score is the product of its hops'.
    """
    if not 0 < len(triples) <= MOST_TRIPLES or any(isinstance(t, str) or len(t) != 3 for t in triples):
        raise InputError(f"A join has 1 to {MOST_TRIPLES} triples, each a subject, a relation and an object.")
    if any(_VARIABLE.fullmatch(relation) for _, relation, _ in triples):
        raise InputError("In a join, only a subject or an object may be a variable.")
    asker = Asker(context, limit, nli, min_score, scope_of(context, since, until, source, where))
    left = [(_named(s, 2 * i), r, _named(o, 2 * i + 1)) for i, (s, r, o) in enumerate(triples)]
    found, bound = Joined([Binding({}, 1.0, ())]), set[str]()
    while left and found.rows:
        left.remove(triple := min(left, key=lambda triple: len(_variables(triple) - bound)))
        if bound and not _variables(triple) & bound and _variables(triple):
            raise InputError(f"{' '.join(triple)} shares no variable with the other triples.")
        bound |= _variables(triple)
        if len(found.rows) > MOST_BINDINGS:
            found.notes.append(f"Only the {MOST_BINDINGS} likeliest of {len(found.rows):,} partial rows were followed.")
        asked = [(row, _filled(triple, row.values)) for row in found.rows[:MOST_BINDINGS]]
        questions = list({question: None for _, question in asked if checked(question)})
        answered = dict(zip(questions, asker.each(questions), strict=True))
        turned = normal_form(triple[1], context.lexicon)[1]
        rows = (_extended(row, triple, hop, turned) for row, question in asked for hop in answered[question].rows)
        found.rows = sorted(filter(None, rows), key=lambda row: -row.score)
        if not found.rows and len(questions) == 1:
            found.notes += answered[questions[0]].notes
    found.notes = list(dict.fromkeys(found.notes + asker.notes))
    return found


def _named(end: str, number: int) -> str:
    return f"?{number + 1}" if end == GAP else end


def _variables(triple: Triple) -> set[str]:
    return {end[1:] for end in triple[::2] if _VARIABLE.fullmatch(end)}


def _filled(triple: Triple, values: Mapping[str, str]) -> Triple:
    subject, object_ = (values.get(end[1:], GAP) if _VARIABLE.fullmatch(end) else end for end in triple[::2])
    return subject, triple[1], object_


def _extended(row: Binding, triple: Triple, hop: Answer, turned: bool) -> Binding | None:
    """A hop's row is in the active voice, so a passive triple has its ends the other way."""
    values, names = dict(row.values), (hop.object, hop.subject) if turned else (hop.subject, hop.object)
    for end, name in zip(triple[::2], names, strict=True):
        if _VARIABLE.fullmatch(end) and end[1:] not in row.values and values.setdefault(end[1:], name) != name:
            return None
    return Binding(values, row.score * hop.score, (*row.hops, hop))
