"""Entailment graphs, and the answers that follow from them."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from kgplatform.core.settings import DEFAULT_NLI, GraphSettings
from kgplatform.facade.project import Project

if TYPE_CHECKING:
    from kgplatform.jobs.ask import Answers
    from kgplatform.store.runs import Run


class Entailment(Project):
    def build_graphs(self, **settings: Any) -> Run:
        """Write ENTAILS edges. The settings are those of `GraphSettings`."""
        from kgplatform.jobs.graphs import build_graphs

        return build_graphs(self._context, GraphSettings().changed(settings))

    def ask(self, subject: str, relation: str, object: str, limit: int = 20, nli: str | None = DEFAULT_NLI) -> Answers:
        """At most one part is "?". `limit` bounds the inferred answers; with `nli=None` they come unchecked."""
        from kgplatform.jobs.ask import ask

        return ask(self._context, subject, relation, object, limit, nli)
