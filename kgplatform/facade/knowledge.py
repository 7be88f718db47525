"""Lexical knowledge, and NLI with it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

from kgplatform.facade.project import READING, Place, Project
from kgplatform.knowledge.records import CONCEPTNET, PPDB, USER, Pair
from kgplatform.knowledge.settings import knowledge_settings, nli_settings
from kgplatform.runtime.errors import InputError
from kgplatform.runtime.pairs import Given
from kgplatform.runtime.reading import Reading, Skipped

if TYPE_CHECKING:
    from kgplatform.knowledge.evaluation import NliReport
    from kgplatform.knowledge.fetch import Fetched
    from kgplatform.knowledge.ingest import Loaded
    from kgplatform.knowledge.lookup import Row
    from kgplatform.knowledge.nli import Inference
    from kgplatform.store.runs import Run


class Knowledge(Project):
    def resources(self) -> list[Fetched]:
        """The public resources that `fetch` knows, with their terms, and their paths if they are at hand."""
        from kgplatform.knowledge.fetch import listing

        return listing()

    def fetch(self, name: str, mirror: str | None = None) -> Fetched:
        """Download a resource into the shared cache, going on from where an earlier call stopped."""
        from kgplatform.knowledge.fetch import fetch

        return fetch(name, mirror, self._context.progress)

    def ingest_conceptnet(self, *paths: Place, language: str = "en", polarity: Place | None = None) -> Loaded:
        """Add the rows of ConceptNet's assertions dump whose two ends are of one language."""
        from kgplatform.knowledge.ingest import ingest_rows
        from kgplatform.loaders.assertions import read_conceptnet

        read = partial(read_conceptnet, language=language.lower())
        return ingest_rows(self._context, CONCEPTNET, read, paths, replace(READING, format="text"), polarity)

    def ingest_ppdb(self, *paths: Place, polarity: Place | None = None) -> Loaded:
        """Add the rules of PPDB 1.0 or 2.0 that have no nonterminals."""
        from kgplatform.knowledge.ingest import ingest_rows
        from kgplatform.loaders.assertions import read_ppdb

        return ingest_rows(self._context, PPDB, read_ppdb, paths, replace(READING, format="text"), polarity)

    def ingest_wordnet(self, *paths: Place, language: str = "en", polarity: Place | None = None) -> Loaded:
        """Add folders of WordNet's database files, or WN-LMF files; with no path, WordNet 3.0."""
        from kgplatform.knowledge.ingest import ingest_wordnet

        return ingest_wordnet(self._context, paths, language.lower(), polarity)

    def ingest_knowledge(self, *paths: Place, reading: Reading = READING, polarity: Place | None = None) -> Loaded:
        """Add tables of head, relation and tail. A trained NLI model uses the rows at once."""
        from kgplatform.knowledge.ingest import ingest_rows
        from kgplatform.loaders.assertions import read_knowledge

        return ingest_rows(self._context, USER, read_knowledge, paths, reading, polarity)

    def remove_knowledge(self, *paths: Place, reading: Reading = READING) -> Loaded:
        """Take back the rows of such tables. The same rows from other sources stay."""
        from kgplatform.knowledge.ingest import remove_rows

        return remove_rows(self._context, paths, reading)

    def read_pairs(self, *paths: Place, reading: Reading = READING, skipped: Skipped | None = None) -> Iterator[Given]:
        """The premise and hypothesis of each row, with its `line` and `id`. A bad row has an `error`."""
        from kgplatform.knowledge.lookup import pairs_in

        return pairs_in(self._context, paths, reading, skipped or Skipped())

    def look_up(self, pairs: Iterable[Pair]) -> Iterator[tuple[Given, list[Row]]]:
        """Each pair with the knowledge that links its premise to its hypothesis. No model is loaded."""
        from kgplatform.knowledge.lookup import look_up, rows_of

        return ((pair, rows_of(item.links)) for batch in look_up(self._context, pairs) for pair, item in batch)

    def nli(self, premise: str, hypothesis: str, checkpoint: str | None = None) -> Inference:
        """Classify one pair. The model stays loaded between calls."""
        [inference] = self.nli_pairs([(premise, hypothesis)], checkpoint)
        if inference.error:
            raise InputError(f"The pair is {inference.error}.")
        return inference

    def nli_pairs(self, pairs: Iterable[Pair], checkpoint: str | None = None) -> Iterator[Inference]:
        """Classify pairs, in order. A named checkpoint answers alone, as the default one does until `train_nli`."""
        from kgplatform.knowledge.nli import classify

        return classify(self._context, pairs, checkpoint)

    def train_knowledge(
        self,
        *paths: Place,
        labels: Sequence[str] | None = None,
        reading: Reading = READING,
        preset: str = "default",
        **settings: Any,
    ) -> Run:
        """Train embeddings on the knowledge in some NLI files, or on a sample of the store, and score its edges."""
        from kgplatform.knowledge.nli_data import NliFiles, training_data
        from kgplatform.knowledge.train_knowledge import train_knowledge

        chosen = knowledge_settings(preset, settings)
        data = training_data(self._context, NliFiles(paths, labels, reading), chosen.limit, None)
        return train_knowledge(self._context, chosen, data.found if data else None)

    def train_nli(
        self,
        *paths: Place,
        labels: Sequence[str] | None = None,
        reading: Reading = READING,
        preset: str = "default",
        **settings: Any,
    ) -> Run:
        """Train the NLI model, and the embeddings if it lacks them. By default it needs no file."""
        from kgplatform.knowledge.nli_data import NliFiles, training_data
        from kgplatform.knowledge.train_nli import train_nli

        chosen = nli_settings(preset, settings)
        data = training_data(self._context, NliFiles(paths, labels, reading), chosen.limit, chosen.checkpoint)
        return train_nli(self._context, preset, chosen, data)

    def evaluate_nli(self, *paths: Place, labels: Sequence[str] | None = None, reading: Reading = READING) -> NliReport:
        """Compare the current model with itself when it is given no knowledge."""
        from kgplatform.knowledge.evaluation import evaluate
        from kgplatform.knowledge.nli_data import NliFiles

        return evaluate(self._context, NliFiles(paths, labels, reading))

    def nli_experiments(
        self,
        *paths: Place,
        train: Place,
        seeds: int = 3,
        labels: Sequence[str] | None = None,
        reading: Reading = READING,
        **settings: Any,
    ) -> NliReport:
        """Train and score the models of ERNIE-NLI's Tables 2 to 7. The settings change the preset `paper`."""
        from kgplatform.knowledge.experiments import experiments
        from kgplatform.knowledge.nli_data import NliFiles

        dev, training = NliFiles(paths, labels, reading), NliFiles([train], labels, reading)
        return experiments(self._context, dev, training, nli_settings("paper", settings), seeds)
