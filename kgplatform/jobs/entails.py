"""Scoring the entailment of one triple by another."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from kgplatform.core.questions import Claim
from kgplatform.core.records import UNTYPED, Reading, Skipped
from kgplatform.jobs import judges
from kgplatform.jobs.context import Context
from kgplatform.jobs.graph_runs import stored_graph
from kgplatform.loaders.entailments import Pair, parse_claim, read_pairs
from kgplatform.loaders.files import sources
from kgplatform.models.entailment.scorer import Scorer, Verdict
from kgplatform.store.entailments import entity_types
from kgplatform.store.runs import current_run


class Judgement(NamedTuple):
    premise: str
    hypothesis: str
    score: float
    decided_by: str  # nli, graph, nearest, identity, negation, argument order or marker
    nli: float  # the model's own probability
    graph: float | None  # the edge's score, where the graph has both relations
    through: str | None  # the edge between nearest known relations, where that decided


def entails(context: Context, pairs: Iterable[Pair], nli: str | None, graph: bool) -> list[Judgement]:
    """A row for each pair, in order. Every pair is checked before any is scored."""
    given = list(pairs)
    claims = [(parse_claim(a, context.lexicon, place), parse_claim(b, context.lexicon, place)) for a, b, place in given]
    if not claims:
        return []
    scorer = Scorer(claims, judges.careful_judge(context, nli), judges.wording(context))
    found = with_graph(context, scorer, claims) if graph else scorer.verdicts()
    return [Judgement(pair.premise, pair.hypothesis, *verdict) for pair, verdict in zip(given, found, strict=True)]


def pairs_in(given: str | Path | Iterable[tuple[str, str]], reading: Reading, skipped: Skipped) -> list[Pair]:
    if not isinstance(given, str | Path):
        return [Pair(premise, hypothesis, f"pair {i}") for i, (premise, hypothesis) in enumerate(given, 1)]
    with sources([given], reading, skipped) as files:
        return [pair for source in files for pair in read_pairs(source)]


def with_graph(context: Context, scorer: Scorer, claims: Sequence[tuple[Claim, Claim]]) -> list[Verdict]:
    """The verdicts with the graph that answers questions, if there is one. An empty home starts no server."""
    if not (run := context.has_store and current_run(context.store, "graphs")):
        return scorer.verdicts()
    return scorer.verdicts(stored_graph(context, run), judges.embedder(context), typing(context, claims))


def typing(context: Context, claims: Sequence[tuple[Claim, Claim]]) -> Callable[[str], str]:
    """An argument has the type of the entity so named, or else that of its last noun."""
    names = {name for pair in claims for claim in pair for name in claim[::2]}
    stored, lexicon = entity_types(context.store, names), context.lexicon

    def type_of(name: str) -> str:
        *words, last = name.lower().split()
        return stored.get(name) or lexicon.noun_type([*words, lexicon.noun_lemma(last)]) or UNTYPED

    return type_of
