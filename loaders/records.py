"""A program's own data, as a table that the readers of files can take."""

import dataclasses
import datetime
import json
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from kgplatform.runtime.errors import InputError
from kgplatform.runtime.values import as_dict


def write_records(data: Iterable[Any], columns: Sequence[str], path: Path) -> Path:
    """As JSON Lines. `columns` name the parts of a tuple, and the first is that of a bare text."""
    with path.open("w") as file:
        for number, record in enumerate(records_of(data), 1):
            print(json.dumps(_row(record, columns, number), default=_plain), file=file)
    return path


def records_of(data: Any) -> Iterator[Any]:
    """The rows of a table of pandas, Polars or Arrow; or what any other collection holds."""
    if hasattr(data, "to_dict") and hasattr(data, "isna") and data.ndim == 2:
        named = data.reset_index() if any(data.index.names) and not {*data.index.names} & {*data.columns} else data
        return iter(list[Any](named.astype(object).where(named.notna(), None).to_dict("records")))
    if hasattr(data, "__arrow_c_stream__") and hasattr(data, "schema"):
        import pyarrow

        return (row for batch in pyarrow.RecordBatchReader.from_stream(data) for row in batch.to_pylist())
    if (isinstance(data, Mapping) and all(isinstance(key, str) for key in data)) or dataclasses.is_dataclass(data):
        return iter([data])
    if not isinstance(data, Iterable) or isinstance(data, bytes):
        raise InputError(f"Expected a path, a data frame or a list of records, and got {type(data).__name__}.")
    return iter(data)


def _row(record: Any, columns: Sequence[str], number: int) -> dict[str, Any]:
    if isinstance(record, os.PathLike) or (isinstance(record, str) and os.path.isfile(record)):  # noqa: PTH113
        raise InputError(f"Record {number:,} is the path of a file. Give paths as separate arguments, as in f(*paths).")
    if dataclasses.is_dataclass(record) or hasattr(record, "_asdict"):
        record = as_dict(record)
    if isinstance(record, Mapping):
        if any(isinstance(record.get(name), list) for name in columns[:1]):
            raise InputError(f"Record {number:,} has a list for its {columns[0]}. Give one record for each row.")
        return {str(name): value for name, value in record.items()}
    parts = [record] if isinstance(record, str) or not isinstance(record, Iterable) else list(record)
    if len(parts) > len(columns):
        raise InputError(
            f"Record {number:,} has {len(parts)} parts. Give a mapping, or {', '.join(columns) or 'a file'}."
        )
    return dict(zip(columns, parts, strict=False))


def _plain(value: Any) -> Any:
    if isinstance(value, datetime.date):
        return value.isoformat()
    if isinstance(value, bytes):
        return value.decode(errors="surrogateescape")
    return value.tolist() if hasattr(value, "tolist") else str(value)
