"""The store's content as tables in files."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow

from kgplatform.corpus.records import pair_ids
from kgplatform.links.settings import LinkSettings
from kgplatform.loaders.mentions import MENTIONS, mention_batches
from kgplatform.loaders.writing import write_rows, write_table
from kgplatform.models.links.dataset import SPLITS, split_of
from kgplatform.operations.query import note_if_unbuilt, query
from kgplatform.operations.records import TABLES
from kgplatform.runtime.context import Context
from kgplatform.runtime.errors import InputError, first_line
from kgplatform.runtime.files import check_target, replacing, suffix_of
from kgplatform.runtime.memory import rare_collection
from kgplatform.runtime.reading import Place
from kgplatform.store import tables
from kgplatform.store.runs import current_run

_SUFFIXES = (".parquet", ".csv", ".tsv", ".jsonl")


def export(context: Context, table: str, path: Place, method: str | None = None, overwrite: bool = False) -> int:
    """Write one of `kgplatform.TABLES` as Parquet, CSV, TSV or JSON Lines, and return the number of rows.

    `method` chooses an entailment graph; by default it is the one that answers questions.
    """
    check_target(path := Path(path), _SUFFIXES, overwrite)
    sizes: list[int] = []
    with replacing(path, overwrite) as scratch, _opened(context, table, method, sizes) as rows:
        write_table(rows, scratch)
    return sum(sizes)


def export_mentions(context: Context, path: Place, overwrite: bool = False) -> int:
    """Write every mention with its sentence, spans, types and split, as `train_links_apart` takes it."""
    return export(context, "mentions", path, overwrite=overwrite)


def export_query(
    context: Context, cypher: str, path: Place, parameters: Mapping[str, Any] | None = None, overwrite: bool = False
) -> int:
    """Write the rows of read-only Cypher, or of a saved query."""
    check_target(path := Path(path), _SUFFIXES, overwrite)
    rows = query(context, cypher, parameters)
    with replacing(path, overwrite) as scratch:
        if suffix_of(path) != ".parquet":
            write_rows(list(rows[0]) if rows else [], (list(row.values()) for row in rows), scratch)
        else:
            try:
                write_table(pyarrow.Table.from_pylist(rows).to_reader(), scratch)
            except (pyarrow.ArrowInvalid, pyarrow.ArrowTypeError, pyarrow.ArrowNotImplementedError) as error:
                raise InputError(f"Parquet cannot hold this result, and .jsonl can: {first_line(error)}") from error
    return len(rows)


def whole_table(context: Context, name: str, method: str | None) -> pyarrow.Table:
    with _opened(context, name, method, []) as table:
        return table.read_all()


@contextmanager
def _opened(context: Context, name: str, method: str | None, sizes: list[int]) -> Iterator[pyarrow.RecordBatchReader]:
    """A table to read while the block runs. The size of each batch that is read is added to `sizes`."""
    if name not in TABLES:
        raise InputError(f"The tables are {', '.join(TABLES)}, and not {name}.")
    store = context.store
    if kind := {"entailments": "graphs", "predictions": "predict"}.get(name):
        note_if_unbuilt(context, kind)
    with tables.unchanged(store), rare_collection():
        table = _mentions(context) if name == "mentions" else tables.read_table(store, name, method)
        with context.progress.step(f"Exporting {name}", tables.count_rows(store, name), "rows") as advance:

            def counted() -> Iterator[pyarrow.RecordBatch]:
                for batch in table:
                    yield batch
                    sizes.append(len(batch))
                    advance(len(batch))

            yield pyarrow.RecordBatchReader.from_batches(table.schema, counted())


def _mentions(context: Context) -> pyarrow.RecordBatchReader:
    """The paper's data set, split as the current default model splits it."""
    corpus, run = context.corpus(), current_run(context.store, "links", "default")
    splits = split_of(pair_ids(corpus.subject, corpus.object), LinkSettings(**run.settings if run else {}))
    batches = mention_batches(corpus, np.array(SPLITS)[splits].tolist(), partial(tables.read_places, context.store))
    return pyarrow.RecordBatchReader.from_batches(MENTIONS, batches)
