"""Scoring the entailment of one triple by another."""

from collections.abc import Callable, Iterable, Sequence
from itertools import compress
from pathlib import Path
from typing import NamedTuple

from kgplatform.entailment import judges
from kgplatform.entailment.graph_runs import stored_graph
from kgplatform.entailment.records import Claim
from kgplatform.language.names import UNTYPED
from kgplatform.loaders.entailments import MAX_CLAIM, parse_claim
from kgplatform.loaders.files import sources
from kgplatform.loaders.nli import read_pairs
from kgplatform.models.classifier import fit, too_long
from kgplatform.models.entailment.comparison import Scorer, Verdict
from kgplatform.runtime.context import Context
from kgplatform.runtime.pairs import Given
from kgplatform.runtime.reading import Reading, Skipped
from kgplatform.runtime.settings import CAREFUL_NLI
from kgplatform.store.entailments import entity_types
from kgplatform.store.runs import current_run


class Judgement(NamedTuple):
    premise: str
    hypothesis: str
    score: float | None = None  # None, like the next four, with an `error`
    decided_by: str | None = None  # nli, graph, nearest, identity, negation, argument order or marker
    nli: float | None = None  # the model's own probability
    graph: float | None = None  # the edge's score, where the graph has both relations
    through: str | None = None  # the edge between nearest known relations, where that decided
    line: int | None = None  # in the table of pairs
    id: str | None = None
    error: str | None = None  # why the row has no score


def entails(
    context: Context,
    pairs: str | Path | Iterable[tuple[str, str]],
    nli: str | None,
    graph: bool,
    reading: Reading,
    skipped: Skipped,
) -> list[Judgement]:
    """A row for each pair, in order. Every pair is checked before any is scored."""
    if isinstance(pairs, str | Path):
        with sources([pairs], reading, skipped, context.progress) as files:
            rows = [(pair, file.place(pair.line or 0)) for file in files for pair in read_pairs(file, MAX_CLAIM)]
    else:
        rows = [(Given.of(pair), f"pair {i}") for i, pair in enumerate(pairs, 1)]
    claims = {
        i: (parse_claim(pair[0], context.lexicon, place), parse_claim(pair[1], context.lexicon, place))
        for i, (pair, place) in enumerate(rows)
        if not pair.error
    }
    found = [Judgement(*pair, line=pair.line, id=pair.id, error=pair.error) for pair, _ in rows]
    judge = judges.judge(context, nli or CAREFUL_NLI)
    for i in list(compress(claims, ~fit(judge.name, [(a.sentence, b.sentence) for a, b in claims.values()]))):
        found[i] = found[i]._replace(error=too_long(judge.name))
        del claims[i]
    if refused := [place for (pair, place), row in zip(rows, found, strict=True) if row.error != pair.error]:
        context.progress.warn(f"No score for {len(refused):,} pairs, such as {refused[0]}: {too_long(judge.name)}.")
    if claims:
        scorer = Scorer(list(claims.values()), judge, judges.wording(context))
        verdicts = with_graph(context, scorer, list(claims.values())) if graph else scorer.verdicts()
        for i, verdict in zip(claims, verdicts, strict=True):
            found[i] = found[i]._replace(**verdict._asdict())
    return found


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
