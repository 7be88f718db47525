"""Rows of knowledge from ConceptNet's dump, PPDB's rules and users' tables, one line at a time."""

import math
import re
from collections.abc import Callable, Iterable, Iterator

from kgplatform.knowledge.records import Fact, concept, relation_named
from kgplatform.language.names import MAX_NAME
from kgplatform.loaders.columns import cells, note_unread
from kgplatform.loaders.files import NOT_TEXT, Source, is_text
from kgplatform.loaders.polarity import Polarity
from kgplatform.loaders.tables import read_table
from kgplatform.runtime.errors import InputError

type Assertion = tuple[int, str, str, str, float]  # a line, then head, relation, tail and weight as the source has them

_LINES_TO_FIT = 50
_COLUMNS = ["head|subject", "relation|predicate", "tail|object"]
_WEIGHT = re.compile(r'"weight"+: *([^,}\s"]+)')
_PPDB_SCORE = re.compile(r"PPDB2\.0Score=(\S+)")
_NONTERMINAL = re.compile(r"\[\S+,\d\]")


def read_conceptnet(file: Source, language: str) -> Iterator[Assertion]:
    """`/c/en/test/n/wikt/en_1` is the concept `test`: what follows the term names one of its senses."""
    prefix = f"/c/{language}/"
    wanted = "ConceptNet's five columns with tabs between: edge, /r/relation, /c/start, /c/end and JSON"
    for line, fields in _split(file, "\t", lambda fields: len(fields) >= 5 and fields[1].startswith("/r/"), wanted):
        start, end = fields[2], fields[3]
        if not (start.startswith(prefix) and end.startswith(prefix)):
            file.skip(f"not between two terms of the language {language}", line)
        elif (weight := _weight(file, line, (found := _WEIGHT.search(fields[4])) and found[1])) is not None:
            yield line, start.split("/", 4)[3], fields[1], end.split("/", 4)[3], weight


def read_ppdb(file: Source) -> Iterator[Assertion]:
    """A row of 2.0 ends in its entailment label. One of 1.0 has none, and is a Paraphrase."""
    wanted = "PPDB's fields: [LHS] ||| phrase ||| paraphrase ||| features ||| alignment"
    for line, fields in _split(file, " ||| ", lambda fields: len(fields) >= 4, wanted):
        if _NONTERMINAL.search(fields[1]) or _NONTERMINAL.search(fields[2]):
            file.skip("a rule with nonterminals", line)
        elif (weight := _weight(file, line, (found := _PPDB_SCORE.search(fields[3])) and found[1])) is not None:
            yield line, fields[1], (fields[5].strip() if len(fields) > 5 else "") or "Paraphrase", fields[2], weight


def read_knowledge(file: Source) -> Iterator[Assertion]:
    for line, row in read_table(file, _COLUMNS):
        if values := cells(file, line, row, _COLUMNS, ["weight"]):
            note_unread(file, row, *_COLUMNS, "weight")
            head, relation, tail, given = values
            if (weight := _weight(file, line, given and concept(given).replace(",", "."))) is not None:
                yield line, head, relation, tail, weight


def facts_of(assertions: Iterable[Assertion], file: Source, source: str, polarity: Polarity) -> Iterator[Fact]:
    """The assertions that are kept, in the store's spelling and vocabulary."""
    for line, head, name, tail, weight in assertions:
        head, tail, (relation, inverse) = concept(head), concept(tail), relation_named(name)
        if not is_text(head + relation + tail):
            file.skip(NOT_TEXT, line)
        elif len(head) > MAX_NAME or len(tail) > MAX_NAME or len(relation) > MAX_NAME:
            file.skip(f"a concept or relation of over {MAX_NAME:,} characters", line)
        elif not (sign := polarity.of(source, relation)):
            file.skip(f"the relation {relation}, which has no polarity", line)
        elif not (head and tail) or head == tail:
            file.skip("head and tail are the same, or empty", line)
        else:
            head, tail = (tail, head) if inverse else (head, tail)
            yield Fact(head, relation, tail, source, sign, weight)


def _split(file: Source, mark: str, fits: Callable[[list[str]], bool], wanted: str) -> Iterator[tuple[int, list[str]]]:
    """The fields of each line. A file that starts with no such line is of another kind, and is refused."""
    seen, misfits = False, 0
    with file.open() as lines:
        for line, text in enumerate(lines, 1):
            if fits(fields := text.split(mark)):
                seen = True
                yield line, fields
            elif text.strip():
                file.skip("a line of another form", line)
                misfits += 1
                if not seen and misfits == _LINES_TO_FIT:
                    break
    if not seen:
        raise InputError(f"{file.place(1)}: expected {wanted}. `kgp ingest knowledge` reads other tables.")


def _weight(file: Source, line: int, text: str | None) -> float | None:
    """ConceptNet gives a weight below zero to what its contributors voted down."""
    try:
        weight = float(text or 1)
    except ValueError:
        weight = math.nan
    if 0 < weight < math.inf:
        return weight
    file.skip("a weight that is no number above zero", line)
    return None
