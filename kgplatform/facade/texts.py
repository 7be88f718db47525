"""Text and triples go in."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

from kgplatform.facade.project import READING, Place, Project
from kgplatform.links.settings import LinkSettings
from kgplatform.runtime.reading import Reading, Skipped
from kgplatform.runtime.settings import DEFAULT_PIPELINE

if TYPE_CHECKING:
    from kgplatform.build import Built
    from kgplatform.corpus.evaluation import ExtractionScores
    from kgplatform.corpus.extract import Triple
    from kgplatform.corpus.ingest import Ingested
    from kgplatform.demo import Demo


class Texts(Project):
    def build(
        self,
        *paths: Place,
        reading: Reading = READING,
        pipeline: str | None = None,
        aliases: Place | None = None,
        sync: bool = False,
        keep: bool = False,
        replace: bool = False,
        prefix_ids: bool = False,
        preset: str | None = None,
        **settings: Any,
    ) -> Built:
        """Ingest text, train, build the graphs and predict. What is up to date is not done again.

        Each stage keeps the settings that it was last run with. A `preset` starts the link predictors' anew.
        """
        from kgplatform.build import build
        from kgplatform.corpus.ingest import ingest_text
        from kgplatform.corpus.origins import Policy

        LinkSettings().changed(settings)  # a mistake should show now, and not after the parse
        policy = Policy(sync, keep, replace)
        return build(
            self._context,
            lambda: ingest_text(self._context, paths, reading, pipeline, aliases, policy, prefix_ids),
            preset,
            settings,
        )

    def demo(self, articles: int | None = None) -> Demo:
        """Build on Reuters articles, in the folder `demo` of this home, and ask a few questions."""
        from kgplatform.demo import demo

        return demo(self._context, articles)

    def ingest_text(
        self,
        *paths: Place,
        reading: Reading = READING,
        pipeline: str | None = None,
        aliases: Place | None = None,
        sync: bool = False,
        keep: bool = False,
        replace: bool = False,
        prefix_ids: bool = False,
    ) -> Ingested:
        """Add documents, or replace those that the same file gave with other text. A repeat changes nothing.

        Documents that a file or folder has lost need `sync`, which removes them, or `keep`. An id that another file
        holds with other text needs `replace`, or `prefix_ids`, which keeps both. `pipeline` is by default the last.
        """
        from kgplatform.corpus.ingest import ingest_text
        from kgplatform.corpus.origins import Policy

        return ingest_text(self._context, paths, reading, pipeline, aliases, Policy(sync, keep, replace), prefix_ids)

    def ingest_triples(
        self,
        *paths: Place,
        reading: Reading = READING,
        aliases: Place | None = None,
        sync: bool = False,
        keep: bool = False,
    ) -> Ingested:
        """Add tables of subject, relation and object, or parsed NewsSpike. Each file is one document."""
        from kgplatform.corpus.ingest import ingest_triples
        from kgplatform.corpus.origins import Policy

        return ingest_triples(self._context, paths, reading, aliases, Policy(sync, keep))

    def remove(self, *names: Place) -> list[str]:
        """Retract documents by id, or those of a file, a table or a folder, and whatever only they supported."""
        from kgplatform.corpus.removal import remove

        return remove(self._context, names)

    def extract(
        self,
        *paths: Place,
        reading: Reading = READING,
        pipeline: str = DEFAULT_PIPELINE,
        skipped: Skipped | None = None,
    ) -> Iterator[Triple]:
        """The triples of some files, with no database. What is left out is counted in `skipped`."""
        from kgplatform.corpus.extract import extract

        return extract(self._context, paths, reading, pipeline, skipped or Skipped())

    def evaluate_extraction(self, gold: Place, pipeline: str = DEFAULT_PIPELINE) -> ExtractionScores:
        """Score extraction against a gold file in CaRB's format."""
        from kgplatform.corpus.evaluation import evaluate

        return evaluate(self._context, Path(gold), pipeline)
