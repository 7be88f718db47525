"""The COOCE paper's Tables 3 and 4 on Levy/Holt or ANT, beside the NLI model and the whole of `entails`."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from kgplatform.entailment import curves, judges
from kgplatform.entailment.curves import Curve
from kgplatform.entailment.entails import in_graph, typing
from kgplatform.entailment.graph_runs import GraphScores, scores_of, stored_graph
from kgplatform.entailment.graph_scores import global_scores, local_scores, model_of
from kgplatform.entailment.records import Implication, Labelled, ParsedTriple, Worded, implication_of
from kgplatform.entailment.rules import Rules
from kgplatform.entailment.settings import PAPER_METHODS, GraphSettings
from kgplatform.language.names import UNTYPED
from kgplatform.language.predicates import from_predicate, to_predicate
from kgplatform.links.ranking import Estimate
from kgplatform.loaders.entailments import labelled_files, read_labelled
from kgplatform.loaders.files import Source, sources
from kgplatform.loaders.thesaurus import rule_resources
from kgplatform.models.entailment.comparison import Comparison
from kgplatform.models.entailment.graph import Graph
from kgplatform.runtime.arrays import Array
from kgplatform.runtime.context import Context
from kgplatform.runtime.reading import READING, Place, Reading, Skipped
from kgplatform.runtime.settings import CAREFUL_NLI
from kgplatform.runtime.tabular import Tabular
from kgplatform.store.runs import read_runs


class SystemScores(NamedTuple):
    """One system on one data set."""

    system: str  # rules; nli; look-up or entails, each also without a graph; or a graph's method
    scores: str | None  # of a graph: local, global, or stored (its ENTAILS edges)
    step: str | None  # of a graph: alone, with rules, or with rules and back-off
    area_h: float
    area_c: float
    area_n: float
    area_to_a_third: float
    average_precision: float
    coverage: float  # the share of rows that it has an opinion on; for a graph, where it has both relations
    covered_precision: float | None  # a graph's average precision on those rows
    covered_nli: float | None  # and the NLI model's on the same


class Gain(NamedTuple):
    """Of `entails` over another system, with paired 95% intervals."""

    over: str
    area_c: Estimate
    average_precision: Estimate


@dataclass
class EntailmentReport(Tabular):
    data: str
    pairs: int
    positives: int
    nli: str | None
    skipped: Skipped
    rows: list[SystemScores] = field(default_factory=list)
    gains: list[Gain] = field(default_factory=list)
    curves: dict[str, Curve] = field(default_factory=dict)

    def _table(self) -> list[SystemScores]:
        return self.rows


def evaluate_entailment(
    context: Context,
    *paths: Place,
    reading: Reading = READING,
    everything: bool = False,
    nli: str | None = None,
    graphs_only: bool = False,
    update: str = GraphSettings.update,
) -> list[EntailmentReport]:
    """Score rules, graphs and `entails` on each file.

    With `everything`, the methods of the paper's Table 3 that have no run are computed too, and not stored.
    """
    settings, rules = GraphSettings(update=update), Rules(*rule_resources(context.progress))
    with sources(paths, reading, Skipped()) as files:
        sets = [_Evaluation(context, source, rules) for source in labelled_files(files)]
    for evaluation in sets:
        context.progress.skipped(evaluation.report.skipped)
    if not graphs_only:
        for evaluation in sets:
            evaluation.add_models(nli)
    for method, kind, graph in _graphs(context, everything, settings):
        for evaluation in sets:
            evaluation.add_graph(method, kind, graph)
    return [evaluation.report for evaluation in sets]


def _graphs(context: Context, everything: bool, settings: GraphSettings) -> Iterator[tuple[str, str, Graph]]:
    """One method at a time, since all of them together may not fit in memory."""
    current = read_runs(context.store) if everything or context.has_store else []
    runs = {run.method: run for run in current if run.kind == "graphs" and run.current}
    for method in dict.fromkeys([*PAPER_METHODS * everything, *runs]):
        run, own = runs.get(method), settings.changed({"method": method} if method in PAPER_METHODS else {})
        local, global_ = scores_of(context, run) if run else GraphScores(None, None)
        if everything and method in PAPER_METHODS:
            local = local or local_scores(context, own, model_of(context, method, make_current=False), None)
            if not (global_ and run and run.settings["update"] == own.update):
                global_ = global_scores(context, own, local)
        stored = stored_graph(context, run) if run and (run.settings.get("nli_budget") or not local) else None
        for kind, graph in (("local", local), ("global", global_), ("stored", stored)):
            if graph:
                yield method, kind, graph


class _Evaluation:
    def __init__(self, context: Context, source: Source, rules: Rules) -> None:
        rows = read_labelled(source, context.lexicon)
        self._context, self._triples = context, [row.sides for row in rows]
        self._labels, self._nli = np.array([row.label for row in rows]), np.empty(0)
        self.report = EntailmentReport(source.name, len(rows), int(self._labels.sum()), None, source.skipped)
        parses = [row.parses or tuple(map(self._parsed, row.sides)) for row in rows]
        decisions = [rules.decide(row.masked or row.sides, *pair) for row, pair in zip(rows, parses, strict=True)]
        self._ruled = np.array(decisions, float)  # NaN where no rule fires
        self._implications = self._asked(rows, rules)
        self._add("rules", np.nan_to_num(self._ruled), ~np.isnan(self._ruled))

    def add_models(self, nli: str | None) -> None:
        judge = judges.judge(self._context, nli or CAREFUL_NLI)
        comparison, everywhere = Comparison(self._triples, judges.wording(self._context)), np.ones_like(self._labels)
        comparison.compare_words(judges.embedder(self._context))
        found = in_graph(self._context, comparison, self._triples)

        def scores() -> Iterator[Array]:
            return (np.array([decision.score for decision in comparison.decisions(given)]) for given in (None, found))

        for name, some in zip(("look-up without a graph", "look-up"), scores(), strict=True):
            self._add(name, some, everywhere)
        comparison.read(judge)
        sentences = [(premise.sentence, hypothesis.sentence) for premise, hypothesis in self._triples]
        self.report.nli, self._nli = judge.name, expit(judge.examine(sentences, "Judging pairs")[:, 0].astype(float))
        alone, whole = scores()
        baselines = {"nli": self._nli, "entails without a graph": alone}
        for name, some in {**baselines, "entails": whole}.items():
            self.report.curves[name] = self._add(name, some, everywhere)
        measures = (partial(curves.area_c, draws=1), curves.average_precision)
        for name, baseline in baselines.items():
            gains = (curves.paired_gain(measure, self._labels, whole, baseline) for measure in measures)
            self.report.gains.append(Gain(name, *gains))

    def add_graph(self, method: str, kind: str, graph: Graph) -> None:
        support, free = graph.support(self._implications), np.isnan(self._ruled)
        steps = {
            "alone": support.backed_off,
            "with rules": np.where(free, support.typed, self._ruled),
            "with rules and back-off": np.where(free, support.backed_off, self._ruled),
        }
        for step, scores in steps.items():
            self.report.curves[f"{method} {kind}"] = self._add(method, scores, support.covered, kind, step)

    def _add(self, name: str, scores: Array, covered: Array, kind: str | None = None, step: str | None = None) -> Curve:
        labels = self._labels
        measures = (curves.area_h, curves.area_c, curves.area_n, curves.area_to_a_third, curves.average_precision)
        own, nli = [
            curves.average_precision(labels[covered], some[covered]) if kind and covered.any() and len(some) else None
            for some in (scores, self._nli)
        ]
        h, c, n, third, precision = (measure(labels, scores) for measure in measures)
        self.report.rows.append(
            SystemScores(name, kind, step, h, c, n, third, precision, float(covered.mean()), own, nli)
        )
        return Curve.of(labels, scores)

    def _asked(self, rows: Sequence[Labelled], rules: Rules) -> list[Implication]:
        """From the released parses and their types, where the data has them."""
        lexicon, found = self._context.lexicon, []
        type_of = typing(self._context, self._triples) if self._context.has_store else lambda _: UNTYPED
        for row in rows:
            premise, hypothesis = row.parses or (None, None)
            first, second = (parse and from_predicate(parse.predicate, lexicon) for parse in (premise, hypothesis))
            if premise and hypothesis and first and second:
                reversed_ = rules.swapped(premise, hypothesis) ^ first.reversed ^ second.reversed
                found.append(
                    Implication(
                        first.text, second.text, reversed_, premise.types[::-1] if first.reversed else premise.types
                    )
                )
            else:
                _, subject, object_ = row.premise.normalised(lexicon)
                found.append(implication_of(*row.sides, lexicon)._replace(types=(type_of(subject), type_of(object_))))
        return found

    def _parsed(self, triple: Worded) -> ParsedTriple:
        text, *arguments = triple.normalised(self._context.lexicon)
        predicate, swapped = to_predicate(text, self._context.lexicon)
        first, second = (argument.lower() for argument in arguments[:: -1 if swapped else 1])
        return ParsedTriple(predicate, (first, second), (UNTYPED, UNTYPED))
