"""Scoring the entailment of one triple by another."""

from collections.abc import Callable, Sequence
from itertools import compress
from typing import NamedTuple

from kgplatform.entailment import judges
from kgplatform.entailment.graph_runs import stored_graph
from kgplatform.entailment.records import Worded
from kgplatform.language.names import UNTYPED
from kgplatform.loaders.entailments import MAX_TRIPLE, parse_pair
from kgplatform.loaders.files import sources
from kgplatform.loaders.nli import pairs_in
from kgplatform.loaders.records import records_of
from kgplatform.models.classifier import fit, too_long
from kgplatform.models.entailment.comparison import Comparison
from kgplatform.models.entailment.nearness import LookedUp, look_up
from kgplatform.runtime.context import Context
from kgplatform.runtime.errors import InputError
from kgplatform.runtime.pairs import Given
from kgplatform.runtime.reading import READING, Data, Reading, Skipped, is_place
from kgplatform.runtime.settings import CAREFUL_NLI
from kgplatform.runtime.tabular import Rows
from kgplatform.store.entailments import entity_types
from kgplatform.store.runs import current_run


class Judgement(NamedTuple):
    premise: str
    hypothesis: str
    score: float | None = None  # None, like the next four, with an `error`
    decided_by: str | None = None  # nli, wording, graph, nearest, identity, negation, argument order or marker
    nli: float | None = None  # the model's own probability
    graph: float | None = None  # the edge's score, where the graph has both relations
    through: str | None = None  # the edge between nearest known relations, where that decided
    line: int | None = None  # in the table of pairs
    id: str | None = None
    error: str | None = None  # why the row has no score


def entails(
    context: Context, premise: str, hypothesis: str, nli: str | None = None, graph: bool = True, *, read: bool = True
) -> Judgement:
    """Score whether one "argument, relation, argument" entails another. This works in an empty home.

    Without `read`, no NLI model runs: the graph and the wording decide.
    """
    [judgement] = entails_pairs(context, [(premise, hypothesis)], nli, graph, read=read)
    if judgement.error:
        raise InputError(f"The pair is {judgement.error}.")
    return judgement


def entails_pairs(
    context: Context,
    pairs: Data,
    nli: str | None = None,
    graph: bool = True,
    reading: Reading = READING,
    skipped: Skipped | None = None,
    *,
    read: bool = True,
) -> Rows[Judgement]:
    """The same for many pairs, or a table of `premise` and `hypothesis`: a row for each, in order."""
    pairs = pairs if is_place(pairs) else list(records_of(pairs))
    if is_place(pairs) or not all(isinstance(pair, tuple | list) for pair in pairs):
        with sources([pairs], reading, skipped or Skipped(), context.progress) as files:
            rows = [(pair, file.place(pair.line or 0)) for file in files for pair in pairs_in(file, MAX_TRIPLE)]
    else:
        rows = [(Given.of(pair), f"pair {i}") for i, pair in enumerate(pairs, 1)]
    triples = {i: parse_pair(pair, context.lexicon, place) for i, (pair, place) in enumerate(rows) if not pair.error}
    found = Rows(Judgement(*pair, line=pair.line, id=pair.id, error=pair.error) for pair, _ in rows)
    judge = judges.judge(context, nli or CAREFUL_NLI)
    for i in list(compress(triples, ~fit(judge.name, [(a.sentence, b.sentence) for a, b in triples.values() if read]))):
        found[i] = found[i]._replace(error=too_long(judge.name))
        del triples[i]
    if refused := [place for (pair, place), row in zip(rows, found, strict=True) if row.error != pair.error]:
        context.progress.warn(f"No score for {len(refused):,} pairs, such as {refused[0]}: {too_long(judge.name)}.")
    if triples:
        comparison = Comparison(list(triples.values()), judges.wording(context))
        comparison.read(judge) if read else comparison.compare_words(judges.embedder(context))
        decisions = comparison.decisions(in_graph(context, comparison, list(triples.values())) if graph else None)
        for i, decision in zip(triples, decisions, strict=True):
            found[i] = found[i]._replace(**decision._asdict())
    return found


def in_graph(context: Context, comparison: Comparison, triples: Sequence[tuple[Worded, Worded]]) -> LookedUp | None:
    """In the graph that answers questions, if there is one. An empty home starts no server."""
    if not (run := context.has_store and current_run(context.store, "graphs")):
        return None
    return look_up(comparison.typed(typing(context, triples)), stored_graph(context, run), judges.embedder(context))


def typing(context: Context, triples: Sequence[tuple[Worded, Worded]]) -> Callable[[str], str]:
    """An argument has the type of the entity so named, or else that of its last noun."""
    names = {name for pair in triples for triple in pair for name in triple.arguments}
    stored, lexicon = entity_types(context.store, names), context.lexicon

    def type_of(name: str) -> str:
        *words, last = name.lower().split()
        return stored.get(name) or lexicon.noun_type([*words, lexicon.noun_lemma(last)]) or UNTYPED

    return type_of
