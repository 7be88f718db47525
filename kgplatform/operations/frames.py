"""The store's content as data frames."""

from collections.abc import Mapping
from typing import Any

import pandas

from kgplatform.operations.export import whole_table
from kgplatform.operations.query import query
from kgplatform.runtime.context import Context


def query_frame(context: Context, text: str, parameters: Mapping[str, Any]) -> pandas.DataFrame:
    """Columns get pandas' nullable types, since one null would otherwise turn ids into rounded floats."""
    import pandas

    found = pandas.DataFrame(query(context, text, parameters, write=False), dtype=object)
    whole = [name for name in found if pandas.api.types.infer_dtype(found[name]) == "integer"]
    return found.astype(dict.fromkeys(whole, "Int64")).convert_dtypes()  # which alone would go by way of floats


def frame(context: Context, name: str, method: str | None) -> pandas.DataFrame:
    found: pandas.DataFrame = whole_table(context, name, method).to_pandas(date_as_object=False)
    return found
