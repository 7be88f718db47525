"""Finding sentences by their words, and choosing the documents that a search or a question may use."""

import calendar
import datetime
from collections.abc import Mapping
from typing import Any

from kgplatform.answers.framing import checked, names_in
from kgplatform.answers.records import Hit, Scope
from kgplatform.language.lexicon import Lexicon
from kgplatform.language.phrases import content_words
from kgplatform.loaders.columns import column_name
from kgplatform.loaders.dates import partial_date
from kgplatform.runtime.context import Context
from kgplatform.runtime.errors import InputError
from kgplatform.runtime.tabular import Rows
from kgplatform.store import passages
from kgplatform.store.naming import find_entities

type Day = datetime.date | str | int | None  # a date; or a year, a month or a day as text

_REFERRING = 500  # sentences


def search(
    context: Context,
    text: str,
    limit: int = 10,
    *,
    since: Day = None,
    until: Day = None,
    source: str | None = None,
    where: Mapping[str, Any] | None = None,
) -> Rows[Hit]:
    """The sentences that best match a text, by BM25. A word counts in any form, and a name wherever it is referred to.

    Copies of a sentence come once. No model is loaded.
    """
    if limit < 1:
        raise InputError("The limit is 1 or more.")
    return Rows(nearest(context, str(checked(text)), scope_of(context, since, until, source, where), limit))


def nearest(context: Context, text: str, scope: Scope, limit: int) -> list[Hit]:
    store, words = (
        context.store,
        {form: 1.0 for word in content_words(text) or text.split() for form in forms(word, context.lexicon)},
    )
    found = {hit.id: (hit, score) for hit, score in passages.matching(store, words, [], scope, 5 * limit + 50)}
    for name in (text[start:end] for start, end in names_in(context, text)):
        entities = find_entities(store, name, lambda: context.lexicon)
        referring = passages.naming(store, entities, scope, _REFERRING) if entities else []
        best = passages.matching(store, dict.fromkeys(content_words(name), 1.0), [], scope, 20) if referring else []
        for hit in referring:
            if not {*content_words(name)} & {*content_words(hit.text)}:  # it scores as if it had the name
                found[hit.id] = hit, found.get(hit.id, (hit, 0))[1] + (best[len(best) // 2][1] if best else 1)
    ranked = sorted(found.values(), key=lambda pair: (pair[1], pair[0].id))
    distinct = sorted({hit.text: (score, hit.id) for hit, score in ranked}.values(), reverse=True)[:limit]
    whole = passages.whole(store, (id_ for _, id_ in distinct))
    return [whole[id_].hit(score) for score, id_ in distinct if id_ in whole]


def forms(word: str, lexicon: Lexicon) -> set[str]:
    """The word, and those of its forms that the index's stemmer does not bring together with it."""
    verb = lexicon.verb_lemma(word)
    irregular = {lexicon.past(verb), lexicon.participle(verb)} if verb in lexicon.verbs else set()
    others = {form for form in irregular if not form.endswith("ed")}
    return {word, *others, *[verb] * (word in others), *filter(None, [lexicon.irregular_nouns.get(word)])}


def scope_of(context: Context, since: Day, until: Day, source: str | None, where: Mapping[str, Any] | None) -> Scope:
    cells = tuple((column_name(column), str(value).strip()) for column, value in (where or {}).items())
    scope = Scope(_day(since, False), _day(until, True), source, cells)
    if scope.since and scope.until and scope.since > scope.until:
        raise InputError(f"No date lies between {scope.since} and {scope.until}.")
    if unknown := passages.unknown_columns(context.store, scope):
        raise InputError(f"No document has the column {unknown[0]}.")
    return scope


def _day(given: Day, last: bool) -> datetime.date | None:
    """The first or the last day of a year or month."""
    if given is None or isinstance(given, datetime.date):
        return given and datetime.date(given.year, given.month, given.day)
    if period := partial_date(text := str(given).strip()):
        first, month = period[0], 12 if period[1] == "year" else period[0].month
        return first.replace(month=month, day=calendar.monthrange(first.year, month)[1]) if last else first
    try:
        return datetime.date.fromisoformat(text)
    except ValueError:
        raise InputError(f"{given} is no date: write 2024, 2024-03 or 2024-03-15.") from None
