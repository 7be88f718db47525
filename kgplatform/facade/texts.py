"""Text and triples go in."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

from kgplatform.core.records import Reading, Skipped
from kgplatform.core.settings import DEFAULT_PIPELINE, LinkSettings
from kgplatform.facade.project import READING, Place, Project

if TYPE_CHECKING:
    from kgplatform.jobs.build import Built
    from kgplatform.jobs.demo import Demo
    from kgplatform.jobs.extract import ExtractionScores, Triple
    from kgplatform.jobs.ingest import Ingested


class Texts(Project):
    def build(
        self,
        *paths: Place,
        reading: Reading = READING,
        pipeline: str = DEFAULT_PIPELINE,
        aliases: Place | None = None,
        preset: str = "default",
        **settings: Any,
    ) -> Built:
        """Ingest text, train, build the graphs and predict. What is up to date is not done again."""
        from kgplatform.jobs.build import build

        LinkSettings().changed(settings)  # a mistake should show now, and not after the parse
        return build(
            self._context,
            lambda: self.ingest_text(*paths, reading=reading, pipeline=pipeline, aliases=aliases),
            preset,
            settings,
        )

    def demo(self, articles: int | None = None) -> Demo:
        """Build on Reuters articles, in the folder `demo` of this home, and ask a few questions."""
        from kgplatform.jobs.demo import demo

        return demo(self._context, articles)

    def ingest_text(
        self, *paths: Place, reading: Reading = READING, pipeline: str = DEFAULT_PIPELINE, aliases: Place | None = None
    ) -> Ingested:
        """Add documents, or replace those whose ids are stored with other text. A repeat changes nothing."""
        from kgplatform.jobs.ingest import ingest_text

        return ingest_text(self._context, paths, reading, pipeline, aliases)

    def ingest_triples(self, *paths: Place, reading: Reading = READING, aliases: Place | None = None) -> Ingested:
        """Add tables of subject, relation and object, or parsed NewsSpike. Each file is one document."""
        from kgplatform.jobs.ingest import ingest_triples

        return ingest_triples(self._context, paths, reading, aliases)

    def remove(self, *ids: str) -> list[str]:
        """Retract documents, and whatever only they supported."""
        from kgplatform.jobs.ingest import remove

        return remove(self._context, ids)

    def extract(
        self,
        *paths: Place,
        reading: Reading = READING,
        pipeline: str = DEFAULT_PIPELINE,
        skipped: Skipped | None = None,
    ) -> Iterator[Triple]:
        """The triples of some files, with no database. What is left out is counted in `skipped`."""
        from kgplatform.jobs.extract import extract

        return extract(self._context, paths, reading, pipeline, skipped or Skipped())

    def evaluate_extraction(self, gold: Place, pipeline: str = DEFAULT_PIPELINE) -> ExtractionScores:
        """Score extraction against a gold file in CaRB's format."""
        from kgplatform.jobs.extract import evaluate

        return evaluate(self._context, Path(gold), pipeline)
