"""The data set of mentions as Parquet: what `kgp export mentions` writes, and a model can train from."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pyarrow
import pyarrow.parquet

from kgplatform.core.corpus import MENTION_COLUMNS, Corpus, TypedRelation
from kgplatform.core.errors import InputError, first_line
from kgplatform.core.files import replacing

_ROWS = 200_000
_SPAN = ("start", "end")
_IDS = [name for name in MENTION_COLUMNS if name not in _SPAN]
_TEXTS = ("subject", "relation", "object", "subject_type", "object_type", "sentence", "split")
_SCHEMA = pyarrow.schema(
    [
        *((name, "string") for name in _TEXTS),
        *((name, "int64") for name in _SPAN),
        *((f"{name}_id", "int64") for name in _IDS),
    ]
)


def write_mentions(corpus: Corpus, splits: Sequence[str], path: Path) -> None:
    with replacing(path) as scratch, pyarrow.parquet.ParquetWriter(scratch, _SCHEMA) as writer:
        for start in range(0, len(corpus.fact), _ROWS):
            rows = slice(start, start + _ROWS)
            columns = {name: getattr(corpus, name)[rows].tolist() for name in MENTION_COLUMNS}
            relations = [corpus.relations[id_] for id_ in columns["relation"]]
            table = {
                **{name: corpus.entity_names(columns[name]) for name in ("subject", "object")},
                **{
                    name: [r[i] for r in relations]
                    for i, name in enumerate(("relation", "subject_type", "object_type"), 1)
                },
                "sentence": corpus.sentence_texts(columns["sentence"]),
                "split": splits[rows],
                **{name: [None if offset < 0 else offset for offset in columns[name]] for name in _SPAN},
                **{f"{name}_id": columns[name] for name in _IDS},
            }
            writer.write_table(pyarrow.table(table, schema=_SCHEMA))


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
