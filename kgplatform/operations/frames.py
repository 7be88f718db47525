"""The store's content as data frames."""

from collections.abc import Mapping
from typing import Any

import pandas

from kgplatform.operations.export import whole_table
from kgplatform.operations.query import query
from kgplatform.runtime.context import Context


def query_frame(context: Context, cypher: str, parameters: Mapping[str, Any] | None = None) -> pandas.DataFrame:
    """The rows of read-only Cypher, or of a saved query. Columns have nullable types, so that no null rounds an id."""
    found = pandas.DataFrame(query(context, cypher, parameters), dtype=object)
    whole = [name for name in found if pandas.api.types.infer_dtype(found[name]) == "integer"]
    return found.astype(dict.fromkeys(whole, "Int64")).convert_dtypes()  # which alone would go by way of floats


def frame(context: Context, table: str, method: str | None = None) -> pandas.DataFrame:
    """One of `kgplatform.TABLES`, such as "facts". `method` chooses an entailment graph."""
    found: pandas.DataFrame = whole_table(context, table, method).to_pandas(date_as_object=False)
    return found
