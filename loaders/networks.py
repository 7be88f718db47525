"""Networks as files: GraphML, and the bare triples that PyKEEN reads."""

import csv
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple
from xml.sax.saxutils import escape

import pyarrow

from kgplatform.loaders.writing import rows_of, text_file
from kgplatform.runtime.progress import Advance

type Properties = dict[str, Any]

_ROWS = 20_000
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_TYPES = {"double": "double", "int64": "long", "bool": "boolean"}


class Network(NamedTuple):
    points: pyarrow.Table  # a unique `label`, and properties
    links: pyarrow.Table  # the labels `from` and `to`, and properties

    def nodes(self) -> Iterator[tuple[str, Properties]]:
        return ((row.pop("label"), row) for row in _filled(self.points))

    def edges(self) -> Iterator[tuple[str, str, Properties]]:
        return ((row.pop("from"), row.pop("to"), row) for row in _filled(self.links))


def write_graphml(network: Network, path: Path, advance: Advance) -> None:
    """Written an edge at a time; networkx's writer would hold the whole graph as objects, twice."""
    numbers: dict[str, int] = {}
    with text_file(path) as file:
        file.write('<?xml version="1.0" encoding="UTF-8"?>\n<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n')
        for owner, table in (("node", network.points), ("edge", network.links.drop_columns(["from", "to"]))):
            types = {field.name: _TYPES.get(str(field.type), "string") for field in table.schema if field.name != "id"}
            for name, kind in {**types, "label": "string"}.items():
                file.write(f'<key id="{owner}.{name}" for="{owner}" attr.name="{name}" attr.type="{kind}"/>\n')
        file.write('<graph edgedefault="directed">\n')
        for label, properties in network.nodes():
            id_ = numbers[label] = properties.pop("id", len(numbers))
            file.write(f'<node id="{id_}">{_data("node", {**properties, "label": label})}</node>\n')
        for source, target, properties in network.edges():
            data = _data("edge", {**properties, "label": properties.get("relation", "entails")})
            file.write(f'<edge source="{numbers[source]}" target="{numbers[target]}">{data}</edge>\n')
            advance(1)
        file.write("</graph>\n</graphml>\n")


def write_triples(network: Network, path: Path) -> int:
    """Distinct triples, between tabs, with no header. Sorted, so that a seeded split repeats. Returns their number."""
    columns = ["from", "relation", "to"]
    triples = network.links.group_by(columns).aggregate([]).sort_by([(name, "ascending") for name in columns])
    with text_file(path) as file:
        csv.writer(file, delimiter="\t").writerows(rows_of(triples.to_reader(_ROWS)))
    return len(triples)


def _filled(table: pyarrow.Table) -> Iterator[Properties]:
    rows = (row for batch in table.to_batches(_ROWS) for row in batch.to_pylist())
    return ({name: value for name, value in row.items() if value is not None} for row in rows)


def _data(owner: str, properties: Properties) -> str:
    return "".join(f'<data key="{owner}.{name}">{_text(value)}</data>' for name, value in properties.items())


def _text(value: Any) -> str:
    """XML cannot hold most control characters, even escaped, and reads a bare carriage return as a line feed."""
    text = str(value).lower() if isinstance(value, bool) else str(value)
    return escape(_NOT_XML.sub("\ufffd", text), {"\r": "&#13;"})
