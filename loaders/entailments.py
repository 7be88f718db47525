"""Pairs of triples: a user's own, and the Levy/Holt and ANT data sets."""

import csv
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

from kgplatform.entailment.records import Labelled, ParsedTriple, Worded
from kgplatform.language.lexicon import Lexicon
from kgplatform.language.relation import MODALS
from kgplatform.loaders.columns import cell
from kgplatform.loaders.files import NOT_TEXT, Source, is_text
from kgplatform.loaders.tables import read_table
from kgplatform.runtime.errors import InputError
from kgplatform.runtime.reading import Skipped

MAX_TRIPLE = 50_000
_ANT_LABELS = {
    **{"directional_entailment": True, "paraphrase": True},
    **{"directional_non-entailment": False, "antonym": False},
}
_LABELS = {
    **_ANT_LABELS,
    **dict.fromkeys(["true", "1", "yes", "entailment"], True),
    **dict.fromkeys(["false", "0", "no", "neutral", "contradiction", "not_entailment", "non-entailment"], False),
}


def parse_triple(text: str, lexicon: Lexicon, place: str) -> Worded:
    """`arg, relation, arg`. Where the arguments hold commas too, the relation is the part that starts with a verb."""
    if not is_text(text) or len(text) > MAX_TRIPLE:
        raise InputError(
            f"{place}: {NOT_TEXT if len(text) <= MAX_TRIPLE else f'longer than {MAX_TRIPLE:,} characters'}."
        )
    text = " ".join(text.split())
    parts = next(csv.reader([text], skipinitialspace=True), []) if '"' in text else text.split(",")
    inner = [i for i in range(1, len(parts) - 1) if parts[i].strip()]
    at = max(inner, key=lambda i: _verb_like(parts[i].split()[0], lexicon), default=0)
    triple = Worded(*(",".join(some).strip() for some in (parts[:at], parts[at : at + 1], parts[at + 1 :])))
    if not all(triple):
        raise InputError(f"{place}: expected `argument, relation, argument`, not {text[:200] or 'nothing'}.")
    return triple


def _verb_like(word: str, lexicon: Lexicon) -> tuple[bool, bool]:
    return word in MODALS or lexicon.verb_lemma(word) in lexicon.verbs, word.islower()


def labelled_files(files: list[Source]) -> list[Source]:
    """Each data set once, with a tally of its own. Any of Levy/Holt's three files stands for `X_s.txt`.

    No model may read `X.txt`, which gives its labels away by which side has a type word.
    """
    real = {source.path: source for source in (_beside(source, "_s") or source for source in files)}
    return [replace(source, skipped=Skipped()) for source in real.values()]


def read_labelled(source: Source, lexicon: Lexicon) -> list[Labelled]:
    """A table of `premise`, `hypothesis` and `label`; or, with no header, Levy/Holt or ANT, told by their labels.

    Beside Levy/Holt's `X_s.txt`, `X.txt` and `X_rels.txt` are read too, for the rules and the graphs alone.
    """
    masked, real, parsed = (_beside(source, ending) for ending in ("", "_s", "_rels"))
    rows = list(_rows(source))
    found = [Labelled(*parse_pair(sides, lexicon, source.place(line)), label) for line, sides, label in rows]
    if len({row.label for row in found}) < 2:
        raise InputError(f"{source.name} needs both positive and negative rows. {source.skipped.summary()}.")
    lines = [line for line, _, _ in rows]
    if real and masked:
        for i, (line, sides) in enumerate(_aligned(masked, lines)):
            found[i] = found[i]._replace(masked=parse_pair(sides, lexicon, masked.place(line)))
    if real and parsed:
        for i, (_, sides) in enumerate(_aligned(parsed, lines)):
            found[i] = found[i]._replace(parses=(_parse(sides[0]), _parse(sides[1])))
    return found


def parse_pair(sides: Sequence[str], lexicon: Lexicon, place: str) -> tuple[Worded, Worded]:
    premise, hypothesis = (parse_triple(side, lexicon, place) for side in sides)
    return premise, hypothesis


def _rows(source: Source) -> Iterator[tuple[int, list[str], bool]]:
    """Each row's line, its premise and hypothesis, and its label."""
    for line, sides, label in _headless(source) if _is_headless(source) else _headed(source):
        if label in _LABELS:
            yield line, sides, _LABELS[label]
        else:
            source.skip("no known label", line)


def _is_headless(source: Source) -> bool:
    if source.format not in ("text", "csv"):
        return False
    with source.open() as file:
        return not any(re.search(r"premise.*hypothesis|hypothesis.*premise", s.lower()) for s in islice(file, 20))


def _headed(source: Source) -> Iterator[tuple[int, list[str], str]]:
    for line, row in read_table(source, ["premise", "hypothesis", "label|gold_label"]):
        label = cell(row, "label|gold_label") or ""
        yield line, [cell(row, "premise") or "", cell(row, "hypothesis") or ""], label.lower()


def _headless(source: Source) -> Iterator[tuple[int, list[str], str]]:
    with source.open() as file:
        for number, line in enumerate(file, 1):
            if not is_text(line):
                raise InputError(f"{source.place(number)}: {NOT_TEXT}.")
            if len(cells := line.rstrip().split("\t")) == 3:
                *sides, label = (re.sub(r'^"(.*)"$', r"\1", text.strip()) for text in cells)
                yield number, sides if label.lower() in _ANT_LABELS else sides[::-1], label.lower()
            elif line.strip():
                source.skip("not two triples and a label, between tabs", number)


def _beside(source: Source, ending: str) -> Source | None:
    path = source.path.with_name(re.sub(r"(_s|_rels)?(?=\.txt(\.\w+)?$)", ending, source.path.name, count=1))
    fits = ".txt" in path.suffixes and path.is_file()
    return (source if path == source.path else replace(source, path=path, name=str(path))) if fits else None


def _aligned(source: Source, lines: list[int]) -> list[tuple[int, list[str]]]:
    rows = {line: sides for line, sides, _ in _headless(source)}
    if missing := [line for line in lines if line not in rows]:
        raise InputError(f"{source.place(missing[0])}: no row to go with this line of its `_s` file.")
    return [(line, rows[line]) for line in lines]


def _parse(text: str) -> ParsedTriple | None:
    match = re.fullmatch(r"(\S+) (.+?)::(\w+) (.+?)::(\w+)", text.replace("::livingthing", "::living_thing"))
    return ParsedTriple(match[1], (match[2], match[4]), (match[3], match[5])) if match else None
