"""The store as typed tables, read a batch at a time."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import pyarrow

from kgplatform.runtime.errors import InputError, StoreError
from kgplatform.runtime.streams import batches, prefetched
from kgplatform.store.connection import Connection
from kgplatform.store.corpus import id_ranges
from kgplatform.store.runs import current_run, read_runs, revision

_TRIPLE = "subject relation object subject_type object_type"
_TRIPLE_IDS = "subject_id:int64 relation_id:int64 object_id:int64"
_COLUMNS = {  # a column with no type holds text
    "documents": "id title source date:date32 sentences:int64 date_precision columns",
    "sentences": "document position:int64 text id:int64 kind page:int64 sheet",
    "entities": "name type id:int64",
    "relations": "text base marker subject_type object_type mentions:int64 id:int64",
    "facts": f"{_TRIPLE} mentions:int64 date:date32 score:double run {_TRIPLE_IDS} id:int64 confidence:double "
    "evidence document",
    "predictions": f"{_TRIPLE} score:double evidence run {_TRIPLE_IDS} confidence:double document",
    "entailments": "premise hypothesis reversed:bool subject_type object_type score:double local:double global:double "
    "nli:double method run premise_id:int64 hypothesis_id:int64",
    "corrections": "action subject relation object",
    "concepts": "text",
    "knowledge": "head relation tail source polarity weight:double score:double run",
}


def read_table(connection: Connection, name: str, method: str | None = None) -> pyarrow.RecordBatchReader:
    """`method` chooses among the current entailment graphs. By default it is the one that answers questions."""
    if method and not current_run(connection, "graphs", method):
        built = ", ".join(run.method for run in read_runs(connection) if run.current and run.kind == "graphs")
        raise InputError(f"No graph was built by the method {method}. Built: {built or 'none'}.")
    columns = (column.partition(":") for column in _COLUMNS[name].split())
    schema = pyarrow.schema((column, kind or "string") for column, _, kind in columns)

    def read() -> Iterator[pyarrow.RecordBatch]:
        for rows in filter(None, _pages(connection, name, method)):
            arrays = [pyarrow.array(values) for values in zip(*rows, strict=True)]
            yield pyarrow.record_batch(arrays, names=schema.names).cast(schema)

    return pyarrow.RecordBatchReader.from_batches(schema, read())


def _pages(connection: Connection, name: str, method: str | None) -> Iterator[list[list[Any]]]:
    if name == "facts":
        return prefetched(connection.value("tables.facts", **bounds) for bounds in id_ranges(connection, "fact"))
    rows = (record[0] for record in connection.stream(f"tables.{name}", method=method or ""))
    if name == "documents":
        rows = ([*row, columns and json.dumps(dict(columns), ensure_ascii=False)] for *row, columns in rows)
    return batches(rows)


def count_rows(connection: Connection, name: str) -> int:
    """For a bar's total. Entailments are counted over all methods."""
    [counts] = connection.rows("runs.counts" if name in ("entailments", "predictions") else "store.counts")
    return int(counts.get("related" if name == "knowledge" else name, 0))


def read_places(connection: Connection, mentions: list[tuple[int, int, int]]) -> list[list[Any]]:
    return list(connection.value("tables.places", rows=mentions))


@contextmanager
def unchanged(connection: Connection) -> Iterator[None]:
    """Fail if the corpus or a current run changes while the block reads, since it would have read some of each."""

    def state() -> tuple[int, set[str]]:
        return revision(connection), {run.id for run in read_runs(connection) if run.current}

    before = state()
    yield
    if state() != before:
        raise StoreError("Another command changed the store while it was read. Try again when that has finished.")
