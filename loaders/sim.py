"""Entailment graphs in the `_sim.txt` format of Hosseini et al., one file for each type pair."""

import math
import re
from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

import numpy as np

from kgplatform.corpus.records import TypedRelation
from kgplatform.language.lexicon import Lexicon
from kgplatform.language.predicates import from_predicate, to_predicate
from kgplatform.language.relation import parse_relation
from kgplatform.loaders.files import NOT_TEXT, Source, is_text
from kgplatform.runtime.arrays import Array
from kgplatform.runtime.errors import InputError
from kgplatform.runtime.ids import relation_id

LOCAL, GLOBAL = "local sims", "global sims"
_TITLES = {"binc": "BInc sims", "lin": "Lin sims", "weeds": "Weed's PMI Precision sim", "cooce": "contextualized sims"}
_HEADER = re.compile(r".*num preds: *\d+", re.IGNORECASE)
_COUNT = re.compile(r"(max )?num (max )?neighbou?rs:", re.IGNORECASE)
_TITLE = re.compile(r"[^#]*\bsims?", re.IGNORECASE)
_LONGEST = 1_000

type Neighbours = Mapping[str, float]


class Edges(NamedTuple):
    """Columns. The ends are positions in the file's relations."""

    premise: Array
    hypothesis: Array
    reversed: Array
    score: Array


class SimFile(NamedTuple):
    relations: list[TypedRelation]
    sections: dict[str, Edges]  # by title, in lower case


class _Node(NamedTuple):
    position: int
    subject: str  # the types as the file has them, with _1 and _2 where they are equal
    object: str


def read_sim(source: Source, lexicon: Lexicon) -> SimFile:
    """Every section of any variant. A predicate that has no reading as a relation is counted as skipped."""
    relations: dict[TypedRelation, int] = {}
    nodes: dict[str, _Node | None] = {}
    columns: dict[str, tuple[array[int], array[float]]] = defaultdict(lambda: (array("i"), array("f")))

    def node(predicate: str) -> _Node | None:
        if predicate not in nodes:
            found = _typed(predicate, lexicon)
            nodes[predicate] = found and _Node(relations.setdefault(found[0], len(relations)), *found[1:])
        return nodes[predicate]

    premise, title, started = None, None, False
    with source.open() as file:
        for number, line in enumerate(map(str.strip, file), 1):
            if line[:10].lower() == "predicate:":
                premise, title, started = node(line[10:].strip()), None, True
            elif not line or _COUNT.match(line) or (line[0] != "(" and _HEADER.match(line)):
                continue
            elif line[0] != "(" and _TITLE.fullmatch(line):
                title = line.lower()
            elif title is None:
                if not is_text(line):
                    raise InputError(f"{source.place(number)}: {NOT_TEXT}.")
                if not started and number > 20:
                    break
                source.skip("a line outside any section", number)
            elif (edge := _neighbour(line)) is None:
                source.skip("not a predicate and a score from 0 to 1", number)
            elif not premise or not (hypothesis := node(edge[0])):
                source.skip("a predicate with no reading as subject, relation and object", number)
            elif {premise.subject, premise.object} != {hypothesis.subject, hypothesis.object}:
                source.skip("an edge between two type pairs", number)
            else:
                columns[title][0].extend((premise.position, hypothesis.position, premise.subject != hypothesis.subject))
                columns[title][1].append(edge[1])
    if not started:
        source.skip("a file with no line `predicate: ...`", 1)
    sections = {}
    for title, (ends, scores) in columns.items():
        premises, hypotheses, turned = np.array(ends, np.int64).reshape(-1, 3).T
        sections[title] = Edges(premises, hypotheses, turned.astype(bool), np.array(scores, np.float32))
    return SimFile(list(relations), sections)


def chosen_section(source: Source, sections: Mapping[str, Edges], title: str | None) -> Edges:
    """The section so titled; by default the only one, or BInc's of several."""
    wanted = title.lower() if title else next(iter(sections)) if len(sections) == 1 else _TITLES["binc"].lower()
    if sections and wanted not in sections:
        raise InputError(f"{source.name} has the sections {', '.join(sections)}. --section names one of them.")
    return sections.get(wanted) or Edges(*(np.empty(0, kind) for kind in (np.int64, np.int64, bool, np.float32)))


def _neighbour(line: str) -> tuple[str, float] | None:
    try:
        predicate, text = line.rsplit(maxsplit=1)
        score = float(text.replace(",", "."))
    except ValueError:
        return None
    return (predicate, min(score, 1)) if math.isfinite(score) and 0 <= score < 1.01 else None  # theirs round past 1


def _typed(predicate: str, lexicon: Lexicon) -> tuple[TypedRelation, str, str] | None:
    words, *tags = predicate.lower().replace("neg__", "NEG__").replace("#livingthing", "#living_thing").rsplit("#", 2)
    if len(tags) < 2 or not all(tags) or len(predicate) > _LONGEST or not is_text(predicate):
        return None
    if not (reading := from_predicate(words, lexicon)) or not reading.text.strip():
        return None
    if tags[0] == tags[1]:
        tags = [f"{tags[0]}_1", f"{tags[1]}_2"]
    subject, object_ = tags[::-1] if reading.reversed else tags
    types = [re.sub(r"_[12]$", "", tag) for tag in (subject, object_)]
    return TypedRelation(relation_id(reading.text, *types), reading.text, *types), subject, object_


def sim_predicate(relation: TypedRelation, flipped: bool, lexicon: Lexicon) -> str | None:
    """The typed predicate of a label. None where the format would make a possibility a fact, or cannot spell it."""
    predicate, swapped = to_predicate(relation.text, lexicon)
    reading = from_predicate(predicate, lexicon)
    markers = [len(parse_relation(text).marker.split()) for text in (relation.text, reading.text if reading else "")]
    if not reading or markers[1] < markers[0] - ("be" in relation.text.split()[: markers[0]]) or "#" in predicate:
        return None
    tags = [_tag(relation.subject_type), _tag(relation.object_type)]
    if tags[0] == tags[1]:
        tags = [f"{tags[0]}_{1 + flipped}", f"{tags[1]}_{2 - flipped}"]
    return "#".join([predicate, *(tags[::-1] if swapped else tags)])


def section_title(method: str) -> str:
    return _TITLES.get(method.partition("-")[0], "rand walk 0 sims")


def sim_name(types: Iterable[str], title: str) -> str:
    """Of one type pair's file, in the variant that has a section of that title."""
    return f"{'#'.join(map(_tag, types))}_{'gsim' if title == GLOBAL else 'sim'}.txt"


def write_sim(
    path: Path, types: Iterable[str], count: int, blocks: Iterator[tuple[str, Mapping[str, Neighbours]]], title: str
) -> None:
    """Write one type pair's predicates, each with its sections."""
    pair = "#".join(map(_tag, types))
    if title == GLOBAL:
        header, size = f"{pair}  type propagation num preds: {count}", "num max neighbors"
    elif title in ("rand walk 0 sims", "contextualized sims"):
        header, size = f"{pair}  num preds: {count}", "max num neighbors"
    else:
        header, size = f"types: {pair}, num preds: {count}", "num neighbors"
    with path.open("w", encoding="utf-8") as file:
        file.write(f"{header}\n")
        for predicate, sections in blocks:
            file.write(f"predicate: {predicate}\n{size}: {max(map(len, sections.values()))}\n\n")
            for name, neighbours in sections.items():
                file.writelines([f"{name}\n", *(f"{to} {score:.6g}\n" for to, score in neighbours.items()), "\n"])


def _tag(type_: str) -> str:
    """A type as part of a predicate and of a file's name."""
    return re.sub(r"\W", "_", type_)[:100]
