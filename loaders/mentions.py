"""The data set of mentions as a table: what `kgp export mentions` writes, and a model can train from."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow
import pyarrow.parquet

from kgplatform.corpus.records import MENTION_COLUMNS, Corpus, TypedRelation
from kgplatform.runtime.errors import InputError, first_line

_ROWS = 20_000
_SPAN = ("start", "end")
_IDS = [name for name in MENTION_COLUMNS if name not in _SPAN]
_TEXTS = ("subject", "relation", "object", "subject_type", "object_type", "sentence", "split")
_SCHEMA = pyarrow.schema(  # what training needs
    [
        *((name, "string") for name in _TEXTS),
        *((name, "int64") for name in _SPAN),
        *((f"{name}_id", "int64") for name in _IDS),
    ]
)
_ARGUMENT_SPANS = ("subject_start", "subject_end", "object_start", "object_end")
MENTIONS = pyarrow.schema([*_SCHEMA, *((name, "int64") for name in _ARGUMENT_SPANS), ("document", "string")])

# For each sentence id, fact id and start: the sentence, its document, and the four offsets of the arguments.
type _Whereabouts = Callable[[list[tuple[int, int, int]]], list[list[Any]]]


def mention_batches(corpus: Corpus, splits: Sequence[str], places: _Whereabouts) -> Iterator[pyarrow.RecordBatch]:
    for start in range(0, len(corpus.fact), _ROWS):
        rows = slice(start, start + _ROWS)
        columns = {name: getattr(corpus, name)[rows].tolist() for name in MENTION_COLUMNS}
        relations = [corpus.relations[id_] for id_ in columns["relation"]]
        found = places(list(zip(columns["sentence"], columns["fact"], columns["start"], strict=True)))
        table = {
            **{name: corpus.entity_names(columns[name]) for name in ("subject", "object")},
            **{
                name: [r[i] for r in relations] for i, name in enumerate(("relation", "subject_type", "object_type"), 1)
            },
            **{name: [row[i] for row in found] for i, name in enumerate(("sentence", "document", *_ARGUMENT_SPANS))},
            "split": splits[rows],
            **{name: [None if offset < 0 else offset for offset in columns[name]] for name in _SPAN},
            **{f"{name}_id": columns[name] for name in _IDS},
        }
        yield pyarrow.RecordBatch.from_pydict(table, schema=MENTIONS)


def read_mentions(path: Path) -> Corpus:
    try:
        table = pyarrow.parquet.read_table(path).select(_SCHEMA.names).cast(_SCHEMA)
    except (OSError, KeyError, pyarrow.ArrowException) as error:
        raise InputError(f"{path} is no file of `kgp export mentions`: {first_line(error)}") from error
    columns = {name: table[f"{name}_id"].to_numpy() for name in _IDS} | {
        name: table[name].fill_null(-1).to_numpy() for name in _SPAN
    }

    def by_id(name: str, *fields: str) -> dict[int, tuple[str, ...]]:
        ids, firsts = np.unique(columns[name], return_index=True)
        return dict(
            zip(
                ids.tolist(),
                zip(*(table[field].take(firsts).to_pylist() for field in (name, *fields)), strict=True),
                strict=True,
            )
        )

    relations = {id_: TypedRelation(id_, *row) for id_, row in by_id("relation", "subject_type", "object_type").items()}
    sentences, names = by_id("sentence"), by_id("subject") | by_id("object")
    return Corpus.of(
        relations, columns, lambda ids: [sentences[i][0] for i in ids], lambda ids: [names[i][0] for i in ids]
    )
