"""Parsed NewsSpike, in both released forms: the parser's output, and triple mentions over BERT's sub-words."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import accumulate

from kgplatform.corpus.records import Argument, Mention, Sentence
from kgplatform.language.lexicon import Lexicon
from kgplatform.language.names import GIVEN, UNTYPED, Span
from kgplatform.language.predicates import from_predicate
from kgplatform.loaders.columns import Row
from kgplatform.loaders.dates import Dates
from kgplatform.loaders.files import NOT_TEXT, Source, is_text

type _Triple = tuple[str, Argument, Argument, Span | None]


def is_newsspike(row: Row) -> bool:
    return "rels" in row or "pred_in_context_infos" in row


def read_newsspike(source: Source, line: int, row: Row, lexicon: Lexicon, dates: Dates) -> Sentence | None:
    try:
        if "rels" in row:
            text = row.get("tokens") or row["s"]
            triples = list(_parsed(row["rels"], [match.span() for match in re.finditer(r"\S+", text)], lexicon))
        else:
            text, spans = _join_subwords(row["bert_tokens"])
            triples = list(_in_context(row["pred_in_context_infos"], text, spans))
        usable = is_text(
            text + "".join(predicate + first.text + second.text for predicate, first, second, _ in triples)
        )
    except KeyError, IndexError, TypeError, ValueError, AttributeError:
        source.skip("not a NewsSpike record", line)
        return None
    if not usable:
        source.skip(NOT_TEXT, line)
        return None
    mentions = []
    for predicate, first, second, span in triples:
        if not (reading := from_predicate(predicate, lexicon)):
            source.skip("a predicate with no reading as subject, relation and object", line)
            continue
        subject, object_ = (second, first) if reading.reversed else (first, second)
        mentions.append(Mention(subject, reading.text, object_, span or (0, len(text))))
    # The parser repeats "failed to buy" as a plain "buy", which the sentence does not assert.
    governed = {
        (m.subject.text, m.relation.rpartition(" to ")[2], m.object.text) for m in mentions if " to " in m.relation
    }
    mentions = [m for m in mentions if (m.subject.text, m.relation, m.object.text) not in governed]
    day = " ".join(str(row.get("date") or "").replace("_", " ").split()[:3])
    return Sentence(text, list(dict.fromkeys(mentions)), dates.read(day or None, line))


def _parsed(relations: list[Row], words: list[Span], lexicon: Lexicon) -> Iterator[_Triple]:
    for relation in relations:
        predicate, first, second, flags, _, _, *positions = relation["r"][1:-1].split("::")
        spans = [_span([int(i) for i in field.split("_")], words) for field in positions] or [None] * 3
        arguments = []
        for name, flag, span in zip((first, second), flags, spans[1:], strict=True):
            name = name.replace("_", " ")
            type_ = lexicon.noun_type(name.split()) if flag == "G" else "location" * (name.lower() in lexicon.places)
            arguments.append(Argument(name, type_ or UNTYPED, GIVEN, span))
        yield predicate, arguments[0], arguments[1], spans[0]


def _in_context(infos: list[Row], text: str, subwords: list[Span]) -> Iterator[_Triple]:
    for info in infos:
        predicate, *types = info["typed_pred"].rsplit("#", 2)
        if types[0].endswith("_2"):
            continue  # the mirror copy of a same-type triple
        spans = [_span(info[key], subwords) for key in ("ent1_idxes", "ent2_idxes")]
        # The pair is in its graph's type order, which the record does not give. The slots' own words tell.
        first, second = info["entpair"].split("#")
        if _fit((second, first), spans, text) > _fit((first, second), spans, text):
            first, second = second, first
        arguments = [
            Argument(name, re.sub(r"_[12]$", "", type_), GIVEN, span)
            for name, type_, span in zip((first, second), types, spans, strict=True)
        ]
        yield predicate, arguments[0], arguments[1], _span(info["pred_idxes"], subwords)


def _fit(names: tuple[str, str], spans: list[Span | None], text: str) -> float:
    pairs = zip(names, spans, strict=True)
    return sum(SequenceMatcher(None, name, text[span[0] : span[1]]).ratio() for name, span in pairs if span)


def _join_subwords(tokens: list[str]) -> tuple[str, list[Span]]:
    pieces = [
        "" if token in ("[CLS]", "[SEP]") else token[2:] if token.startswith("##") else f" {token}" for token in tokens
    ]
    ends = accumulate(map(len, pieces), initial=-1)
    next(ends)
    return "".join(pieces)[1:], [(end - len(piece.lstrip()), end) for piece, end in zip(pieces, ends, strict=True)]


def _span(positions: list[int], spans: list[Span]) -> Span | None:
    return (spans[min(positions)][0], spans[max(positions)][1]) if positions else None
