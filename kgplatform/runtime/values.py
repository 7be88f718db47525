"""Records and values as JSON can hold them."""

import datetime
import math
from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from typing import Any

SAFE_INTEGER = 1 << 53


def as_dict(record: Any) -> dict[str, Any]:
    return (
        {field.name: getattr(record, field.name) for field in fields(record)}
        if is_dataclass(record)
        else dict(record._asdict())
    )


def jsonable(value: Any) -> Any:
    """Ids go out as strings, since JavaScript and spreadsheets would round them."""
    if is_dataclass(value) or hasattr(value, "_asdict"):
        value = as_dict(value)
    if isinstance(value, Mapping):
        return {key: jsonable(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [jsonable(item) for item in value]
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if isinstance(value, datetime.date | datetime.time):
        return value.isoformat()
    return (
        value
        if value is None or isinstance(value, str) or (isinstance(value, int) and abs(value) < SAFE_INTEGER)
        else str(value)
    )
