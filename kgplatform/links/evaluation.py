"""The COOCE paper's Tables 1 and 2 on the stored corpus, beside baselines and the default model."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from kgplatform.language.phrases import normal_form
from kgplatform.links import training
from kgplatform.links.metrics import Bin, Correction, LinkScores, RelationScores, reliability
from kgplatform.links.ranking import estimate
from kgplatform.links.scoring import hidden_candidates, hidden_ranks, mention_precisions
from kgplatform.links.settings import ALPHA, TRIPLE_MODELS, LinkSettings
from kgplatform.models.entailment.chain import MENTION_LINKS, markov_chain
from kgplatform.models.links.candidates import graph_scorer, mixed_scorer
from kgplatform.models.links.counts import Counts
from kgplatform.models.links.dataset import DEV, TEST, TRAIN, split_of
from kgplatform.models.links.pairs import hide_one
from kgplatform.models.links.predictor import Scorer
from kgplatform.runtime.arrays import Array
from kgplatform.runtime.context import Context
from kgplatform.runtime.errors import InputError
from kgplatform.runtime.tabular import Tabular
from kgplatform.store.runs import current_run

_SPLIT = ("min_relations", "min_pairs", "held_out", "seed")
_SHARED = (*_SPLIT, "encoder", "fine_tune", "tuned_layers", "window", "encoder_rate", "bf16")
_BETAS = (0.01, 0.05, 0.1, 0.25, 0.5, 0.75, 0.9, 0.99)
_BETA_EXAMPLES = 3_000
_CORRECTIONS, _SEEDS = 4, 1_000


@dataclass
class LinkReport(Tabular):
    pairs: int  # held out for the test
    mentions: int
    rows: list[LinkScores] = field(default_factory=list)
    calibration: list[Bin] = field(default_factory=list)  # of the default model's best candidates
    corrections: list[Correction] = field(default_factory=list)
    relations: list[RelationScores] = field(default_factory=list)  # those with most test pairs first
    seed: int = 0  # of the split

    def _table(self) -> list[LinkScores]:
        return self.rows


def evaluate_links(
    context: Context,
    /,
    everything: bool = False,
    preset: str | None = None,
    relation: str | None = None,
    **settings: Any,
) -> LinkReport:
    """Score frequency, COOCE and the default model on held-out pairs; with `everything`, all of Table 1.

    What is lacking is trained with the default model's encoder, freezing and split. It is kept, but not made current.
    With a `relation`, the seed is the first whose split has test pairs of it, and `relations` has that one alone.
    """
    with context.writing():
        evaluation, text = (
            _Evaluation(context, preset, settings),
            relation and normal_form(relation, context.lexicon)[0],
        )
        if text and (seed := evaluation.seed_for(text)) != evaluation.seed:
            context.progress.note(f"The split has no test pair of {text}, so the seed is {seed}.")
            evaluation = _Evaluation(context, preset, {**evaluation.shared, **settings, "seed": seed})
        report = evaluation.report(everything)
    report.relations = [row for row in report.relations if text in (None, row.relation)]
    return report


class _Evaluation:
    def __init__(self, context: Context, preset: str | None, changes: Mapping[str, Any]) -> None:
        self._context, self._preset, self._changes = context, preset, changes
        self.shared: dict[str, Any] = {}
        settings = self._settings("default")
        self.shared = {name: getattr(settings, name) for name in _SHARED}
        self._dataset = training.learnable(context.corpus(), settings)
        self._test, self._training = self._dataset.examples(TEST), self._dataset.split == TRAIN
        self.seed, self._split, self._relations = settings.seed, settings, list[RelationScores]()

    def seed_for(self, text: str) -> int:
        """The first with which the relation is hidden from a test pair, and is seen in training."""
        dataset, labels = self._dataset, self._dataset.labels
        own = np.array([relation.text == text for relation in labels.relations], bool)[labels.relation]
        rows = np.unique(dataset.row[own[dataset.label] & dataset.rich[dataset.row]])
        hidden = list(hide_one(dataset, np.flatnonzero(np.isin(dataset.row, rows))))
        wanted = [own[h.target + labels.bounds[h.pairs.graph]] for h in hidden]
        pairs = [dataset.pair[h.pairs.rows][h.pair[some]] for h, some in zip(hidden, wanted, strict=True)]
        for seed in range(self.seed, self.seed + _SEEDS * bool(pairs)):
            settings = self._split.changed({"seed": seed})
            if TEST in split_of(np.concatenate(pairs), settings) and TRAIN in split_of(dataset.pair[rows], settings):
                return seed
        raise InputError(
            f"{text} cannot be tested: it needs {self._split.min_pairs} entity pairs that also have another relation. "
            "`kgp query relations` lists the stored ones."
        )

    def report(self, everything: bool) -> LinkReport:
        dataset, test = self._dataset, self._test
        report = LinkReport(len(np.unique(dataset.pair[dataset.row[test]])), len(np.unique(dataset.mention[test])))
        counts = Counts(dataset, self._training)
        report.rows.append(self._row("frequency", counts.frequency))
        if everything:
            report.rows.append(self._row("count-chain", counts.chain, by_relation=True))
            report.rows += self._paper_rows(report)
        else:
            report.rows.append(self._row("cooce", self._scorer("cooce", test)))
        run = training.train(self._context, "default", self._settings("default"), make_current=False)
        saved, _, predictor = training.load(self._context, run)
        default = predictor.scorer(test, self._training)
        report.rows.append(self._row("default", default, by_relation=True))
        shares, right = hidden_candidates(dataset, default, test)
        report.calibration = reliability(saved.calibration.probability(shares), right)
        report.relations, report.seed = sorted(self._relations, key=lambda row: (-row.pairs, row.relation)), self.seed
        return report

    def _paper_rows(self, report: LinkReport) -> Iterator[LinkScores]:
        dataset, test = self._dataset, self._test
        for model in TRIPLE_MODELS:
            yield self._row(model, self._scorer(model, test))
        train = dataset.sampled(np.flatnonzero(self._training[dataset.row]), self._split.max_mentions)
        dev = np.random.default_rng(0).permutation(dataset.examples(DEV))[:_BETA_EXAMPLES]
        cooce = self._scorer("cooce", np.concatenate([train, dev, test]))
        graphs = {
            name: graph_scorer(dataset, markov_chain(dataset, cooce, train, self._training, k, ALPHA))
            for name, k in (("cooce-mc", 0), ("cooce-aug-mc", MENTION_LINKS))
        }
        for name, graph in graphs.items():
            yield self._row(name, graph)
        yield self._row("cooce", cooce)
        for name, graph in graphs.items():
            on_dev = {
                beta: mention_precisions(dataset, mixed_scorer(cooce, graph, beta), dev)[0].mean() for beta in _BETAS
            }
            beta = max(_BETAS, key=on_dev.__getitem__)
            yield self._row(f"cooce+{name}", mixed_scorer(cooce, graph, beta), beta=beta)
        yield self._row("cooce-no-order", self._scorer("cooce-no-order", test))
        yield self._row("cooce-frozen", self._scorer("cooce-frozen", test) if self.shared["fine_tune"] else cooce)
        report.corrections = self._corrections(cooce, graphs["cooce-aug-mc"])

    def _settings(self, model: str) -> LinkSettings:
        """A model's current settings, unless the caller asks for others or they do not match the default's."""
        run = current_run(self._context.store, "links", model)
        contextual = model not in TRIPLE_MODELS
        needed = {name: value for name, value in self.shared.items() if contextual or name in _SPLIT}
        if run and not self._preset and not self._changes and needed.items() <= run.settings.items():
            return training.settings_of(run)
        changes = {name: value for name, value in self._changes.items() if contextual or name in (*_SHARED, "epochs")}
        return training.settings_for(model, self._preset or "default", {**changes, **self.shared})

    def _scorer(self, model: str, examples: Array) -> Scorer:
        run = training.train(self._context, model, self._settings(model), make_current=False)
        return training.load(self._context, run).predictor.scorer(examples, self._training)

    def _row(self, model: str, scorer: Scorer, by_relation: bool = False, beta: float | None = None) -> LinkScores:
        dataset, test = self._dataset, self._test
        with self._context.progress.step(f"Scoring {model}"):
            precisions = mention_precisions(dataset, scorer, test)
            ranks, pairs, labels = hidden_ranks(dataset, scorer, test, by_relation)
        queries = defaultdict(list)
        for i, relation in enumerate(dataset.labels.relation[labels].tolist()):
            queries[dataset.labels.relations[relation].text].append(i)
        for text, some in queries.items():
            self._relations.append(RelationScores(model, text, len({*pairs[some]}), *ranks[:, some].mean(1).tolist()))
        paper, novel = (estimate(values, dataset.pair[dataset.row[test]]) for values in precisions)
        mrr, hits = (estimate(values, pairs) for values in ranks)
        return LinkScores(model, paper, novel, mrr, hits, beta)

    def _corrections(self, model: Scorer, graph: Scorer) -> list[Correction]:
        """From one mention of each pair, the widest disagreements on which model or graph is right."""
        dataset = self._dataset
        examples = self._test[~dataset.mirrored[self._test]]
        examples = examples[np.unique(dataset.pair[dataset.row[examples]], return_index=True)[1]]
        found: dict[tuple[str, bool], list[tuple[float, int, int, int, int]]] = {
            (better, right): [] for better in ("model", "graph") for right in (True, False)
        }
        for type_pair, batch in dataset.by_graph(examples, 256):
            by_model, by_graph = ((-scorer(type_pair, batch)).argsort(1).argsort(1) + 1 for scorer in (model, graph))
            holds = dataset.positives(type_pair, batch).toarray() > 0
            gain = np.where(holds, 1, -1) * np.log(by_graph / by_model) * (np.minimum(by_model, by_graph) <= 5)
            gain[np.arange(len(batch)), dataset.own(type_pair, batch)] = 0
            for (better, right), cases in found.items():
                lead = (gain if better == "model" else -gain) * (holds == right)
                i, j = np.unravel_index(lead.argmax(), lead.shape)
                if lead[i, j] > 0:
                    label = dataset.labels.bounds[type_pair] + int(j)
                    cases.append((lead[i, j], int(batch[i]), label, int(by_model[i, j]), int(by_graph[i, j])))
        return [
            self._correction(*kind, *case)
            for kind, cases in found.items()
            for _, *case in sorted(cases, reverse=True)[: _CORRECTIONS // 2]
        ]

    def _correction(
        self, better: str, holds: bool, example: int, label: int, model_rank: int, graph_rank: int
    ) -> Correction:
        dataset, labels = self._dataset, self._dataset.labels
        names = dataset.corpus.entity_names(dataset.entities[dataset.ends[:, dataset.row[example]]].tolist())
        stated, candidate = (
            f", {labels.relations[labels.relation[i]].text}, ".join(names[::-1] if labels.flipped[i] else names)
            for i in (dataset.label[example], label)
        )
        [(sentence, _, _)] = dataset.corpus.contexts(dataset.mention[[example]])
        return Correction(better, sentence, stated, candidate, holds, model_rank, graph_rank)
