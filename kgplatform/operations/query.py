"""Running the user's Cypher, or a saved query."""

import re
from collections.abc import Mapping
from contextlib import nullcontext
from typing import Any

from kgplatform.runtime.context import Context
from kgplatform.runtime.errors import InputError
from kgplatform.store import answers
from kgplatform.store.runs import current_run
from kgplatform.store.saved import ENTITY_PARAMETERS, saved_query

_MAKERS = {"graphs": "graphs build", "predict": "predict"}


def query(context: Context, text: str, parameters: Mapping[str, Any], write: bool) -> list[dict[str, Any]]:
    if not text.strip():
        raise InputError("The query is empty. Give Cypher, or the name of a saved query.")
    if re.fullmatch(r"[\w-]+", text):  # no Cypher query is one word
        saved = saved_query(text)
        given = saved.arguments(parameters)
        for kind in _MAKERS:
            if saved.cypher.startswith(f"MATCH (run:Run {{kind: '{kind}'"):
                note_if_unbuilt(context, kind)
        text, parameters = (
            saved.cypher,
            {k: _name(context, v) if k in ENTITY_PARAMETERS else v for k, v in given.items()},
        )
    with context.writing() if write else nullcontext():
        return list(context.store.query(text, dict(parameters), write))


def note_if_unbuilt(context: Context, kind: str) -> None:
    """Says why there are no rows."""
    if not current_run(context.store, kind):
        context.progress.warn(f"None are stored yet. `kgp build` or `kgp {_MAKERS[kind]}` makes them.")


def _name(context: Context, spelling: str) -> str:
    """The stored name of an entity, which may be given in any spelling, as for `ask`."""
    store = context.store
    names = sorted(row[1] for row in store.value("entities.by_id", ids=answers.find_entities(store, spelling)))
    if not names:
        near = "; ".join(answers.near_entities(store, spelling))
        context.progress.warn(f"No entity is called {spelling}.{near and f' Near matches: {near}.'}")
    return names[0] if names and spelling not in names else spelling
