"""Entailment graphs, and the answers that follow from them."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from kgplatform.entailment.settings import GraphSettings
from kgplatform.facade.project import READING, Place, Project
from kgplatform.runtime.errors import InputError
from kgplatform.runtime.reading import Reading, Skipped
from kgplatform.runtime.settings import DEFAULT_NLI

if TYPE_CHECKING:
    from kgplatform.answers.ask import Answers
    from kgplatform.entailment.entails import Judgement
    from kgplatform.entailment.evaluation import EntailmentReport
    from kgplatform.entailment.show_graph import Neighbourhood
    from kgplatform.entailment.sim_files import Exported, Imported
    from kgplatform.store.runs import Run


class Entailment(Project):
    def build_graphs(self, **settings: Any) -> Run:
        """Write ENTAILS edges. The settings are those of `GraphSettings`."""
        from kgplatform.entailment.graphs import build_graphs

        return build_graphs(self._context, GraphSettings().changed(settings))

    def use_graph(self, method: str) -> Run:
        """Make a method's graph the one that answers questions. Building or importing another does not."""
        from kgplatform.entailment.graphs import use_graph

        return use_graph(self._context, method)

    def ask(self, subject: str, relation: str, object: str, limit: int = 20, nli: str | None = DEFAULT_NLI) -> Answers:
        """At most one part is "?". `limit` bounds the inferred answers; with `nli=None` they come unchecked."""
        from kgplatform.answers.ask import ask

        return ask(self._context, subject, relation, object, limit, nli)

    def entails(self, premise: str, hypothesis: str, nli: str | None = None, graph: bool = True) -> Judgement:
        """Score whether one "argument, relation, argument" entails another. This works in an empty home."""
        [judgement] = self.entails_pairs([(premise, hypothesis)], nli, graph)
        if judgement.error:
            raise InputError(f"The pair is {judgement.error}.")
        return judgement

    def entails_pairs(
        self,
        pairs: Place | Iterable[tuple[str, str]],
        nli: str | None = None,
        graph: bool = True,
        reading: Reading = READING,
        skipped: Skipped | None = None,
    ) -> list[Judgement]:
        """The same for many pairs, or for a table of `premise` and `hypothesis`, in their order."""
        from kgplatform.entailment.entails import entails

        return entails(self._context, pairs, nli, graph, reading, skipped or Skipped())

    def show_graph(
        self,
        relation: str,
        types: tuple[str, str] | None = None,
        method: str | None = None,
        depth: int = 2,
        threshold: float = 0.0,
    ) -> Neighbourhood:
        """A relation's paraphrases, and the transitive reduction of what it entails and what entails it."""
        from kgplatform.entailment.show_graph import show_graph

        return show_graph(self._context, relation, types, method, depth, threshold)

    def ingest_graph(
        self, *paths: Place, reading: Reading = READING, section: str | None = None, threshold: float = 0.0
    ) -> Imported:
        """Add `_sim.txt` files to the graph of the method `imported`."""
        from kgplatform.entailment.sim_files import ingest_graph

        return ingest_graph(self._context, paths, reading, section, threshold)

    def export_sim(
        self, folder: Place, method: str | None = None, scores: str = "stored", overwrite: bool = False
    ) -> Exported:
        """Write a graph's `stored`, `local` or `global` scores as `_sim.txt` files."""
        from kgplatform.entailment.sim_files import export_sim

        return export_sim(self._context, Path(folder), method, scores, overwrite)

    def evaluate_entailment(
        self,
        *paths: Place,
        reading: Reading = READING,
        everything: bool = False,
        nli: str | None = None,
        graphs_only: bool = False,
        update: str = GraphSettings.update,
    ) -> list[EntailmentReport]:
        """Score rules, graphs and `entails` on each file; with `everything`, all methods of the paper's Table 3."""
        from kgplatform.entailment.evaluation import evaluate

        return evaluate(self._context, paths, reading, everything, nli, graphs_only, update)
