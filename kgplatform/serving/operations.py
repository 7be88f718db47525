"""What a client may do. None of it writes, and none takes Cypher, a path or a model's name."""

from collections.abc import Callable
from typing import Annotated, Any

from pydantic import Field

from kgplatform.api import Platform
from kgplatform.runtime.errors import InputError
from kgplatform.runtime.values import as_dict
from kgplatform.store.saved import saved_query

MOST_ROWS = 1_000
Limit = Annotated[int, Field(ge=0, le=100)]
Day = Annotated[str | None, Field(description="2024, 2024-03 or 2024-03-15")]
Where = Annotated[dict[str, str] | None, Field(description="Columns of the documents' table, and their values")]


def operations(platform: Platform) -> list[Callable[..., Any]]:
    """Each one's name, docstring and signature are those of its route and of its tool."""

    def ask(
        question: str | None = None,
        subject: str | None = None,
        relation: str | None = None,
        object: str | None = None,
        limit: Limit = 20,
        since: Day = None,
        until: Day = None,
        source: str | None = None,
        where: Where = None,
    ) -> Any:
        """Answer a question in English, or a subject, relation and object with "?" for what is unknown.

        `rows` has the answers, each with its probability and evidence. `hedged` has what is only planned or denied.
        """
        if (question is None) == (subject is None):
            raise InputError("Give a question, or a subject, a relation and an object.")
        asked = question or subject or ""
        found = platform.ask(asked, relation, object, limit, since=since, until=until, source=source, where=where)
        if len(found.rows) > MOST_ROWS:
            found.notes.append(f"These are the first {MOST_ROWS:,} of {len(found.rows):,} rows.")
        return as_dict(found) | {"rows": found.rows[:MOST_ROWS]}

    def check(claim: str, since: Day = None, until: Day = None, source: str | None = None, where: Where = None) -> Any:
        """Whether the stored text supports a claim, refutes it, or leaves it unknown, with the sentences."""
        return platform.check(claim, since=since, until=until, source=source, where=where)

    def search(
        text: str,
        limit: Limit = 10,
        since: Day = None,
        until: Day = None,
        source: str | None = None,
        where: Where = None,
    ) -> Any:
        """The stored sentences that best match a text."""
        return {"rows": platform.search(text, limit, since=since, until=until, source=source, where=where)}

    def entails(premise: str, hypothesis: str) -> Any:
        """Score whether one triple entails another. Each is written "argument, relation, argument"."""
        return platform.entails(premise, hypothesis)

    def nli(premise: str, hypothesis: str) -> Any:
        """Whether one sentence entails another, contradicts it or is neutral, with the stored knowledge."""
        return platform.nli(premise, hypothesis)

    def queries() -> Any:
        """The saved queries, with their parameters."""
        return {"rows": platform.saved_queries()}

    def query(name: str, parameters: dict[str, str | int | float] | None = None) -> Any:
        """Run a saved query. `queries` lists them."""
        given = saved_query(name).arguments(parameters or {})
        if given.get("limit", 0) > MOST_ROWS:
            raise InputError(f"The limit is at most {MOST_ROWS:,}.")
        return {"rows": platform.query(name, given)}

    return [ask, check, search, entails, nli, queries, query]
