"""Loading lexical knowledge into Concept nodes and RELATED edges."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from itertools import chain
from pathlib import Path

from kgplatform.knowledge.records import CONCEPTNET, PPDB, RELATIONS, USER, WORDNET, Fact, Sense
from kgplatform.loaders.assertions import Assertion, facts_of, read_conceptnet, read_knowledge, read_ppdb
from kgplatform.loaders.files import Source, sources
from kgplatform.loaders.polarity import DEFAULT_POLARITY, Polarity, keep_polarity, own_polarity
from kgplatform.loaders.resources import wordnet_folder
from kgplatform.loaders.wordnet import read_wordnets, sense_counts
from kgplatform.runtime.context import Context
from kgplatform.runtime.errors import InputError
from kgplatform.runtime.memory import rare_collection
from kgplatform.runtime.reading import READING, Data, Place, Reading, Skipped
from kgplatform.runtime.tabular import Tabular
from kgplatform.store.knowledge import remove_facts, size, write_facts, write_senses
from kgplatform.store.unfinished import loading

_LINES = Reading(format="text")

_ROW = ("head", "relation", "tail")


@dataclass
class Loaded(Tabular):
    read: int = 0
    kept: int = 0  # rows that were not skipped, repeats included
    added: int = 0  # edges that were not stored before; below zero after a removal
    skipped: Skipped = field(default_factory=Skipped)
    relations: Counter[str] = field(default_factory=Counter)  # the kept rows of each


def ingest_conceptnet(context: Context, *paths: Place, language: str = "en", polarity: Place | None = None) -> Loaded:
    """Add the rows of ConceptNet's assertions dump whose two ends are of one language."""
    return _ingest(context, CONCEPTNET, partial(read_conceptnet, language=language.lower()), paths, _LINES, polarity)


def ingest_ppdb(context: Context, *paths: Place, polarity: Place | None = None) -> Loaded:
    """Add the rules of PPDB 1.0 or 2.0 that have no nonterminals."""
    return _ingest(context, PPDB, read_ppdb, paths, _LINES, polarity)


def ingest_knowledge(
    context: Context, *paths: Data, reading: Reading = READING, polarity: Place | None = None
) -> Loaded:
    """Add tables, data frames or lists of head, relation and tail. `ask` and a trained NLI model use them at once."""
    return _ingest(context, USER, read_knowledge, paths, reading, polarity)


def _ingest(
    context: Context,
    source: str,
    read: Callable[[Source], Iterable[Assertion]],
    paths: Sequence[Data],
    reading: Reading,
    polarity: Place | None,
) -> Loaded:
    """Load files that have an assertion on each line, in memory that does not grow with them."""
    report = Loaded()
    with (
        sources(paths, reading, report.skipped, context.progress, _ROW) as files,
        _polarity(context, polarity) as table,
    ):
        facts = chain.from_iterable(facts_of(read(file), file, source, table) for file in files)
        _store(context, source, paths, facts, [], report)
    if source == USER and (own := [name for name in report.relations if name not in RELATIONS]):
        remedy = "IsA, Synonym, Antonym and DistinctFrom teach facts"
        context.progress.warn(f"Not in the vocabulary of relations: {', '.join(own[:10])}. {remedy}.")
    return report


def ingest_wordnet(context: Context, *paths: Place, language: str = "en", polarity: Place | None = None) -> Loaded:
    """Add folders of WordNet's database files, or WN-LMF files; with no path, WordNet 3.0."""
    report = Loaded()
    with _polarity(context, polarity) as table:
        princeton = wordnet_folder(context.progress)
        paths = paths or (princeton,)
        with context.progress.step("Reading the wordnet"):
            wordnet = read_wordnets(list(map(Path, paths)), language.lower(), report.skipped, sense_counts(princeton))
        whole = Source(Path(paths[0]), "the wordnet", skipped=report.skipped)
        facts = facts_of(wordnet.assertions(whole), whole, WORDNET, table)
        _store(context, WORDNET, paths, facts, wordnet.senses(), report)
    context.progress.skipped(report.skipped)
    return report


def remove_knowledge(context: Context, *paths: Data, reading: Reading = READING) -> Loaded:
    """Take back the rows of your own tables. The same rows from other sources stay."""
    report = Loaded()
    with sources(paths, reading, report.skipped, context.progress, _ROW) as files, context.writing() as store:
        table = Polarity(Source(DEFAULT_POLARITY, DEFAULT_POLARITY.name))
        facts = chain.from_iterable(facts_of(read_knowledge(file), file, USER, table) for file in files)
        report.added = -remove_facts(store, _counted(facts, report))
    return report


def polarity_of(context: Context) -> Polarity:
    """The table that the home was last given, or else the default."""
    return own_polarity(context.home) or Polarity(Source(DEFAULT_POLARITY, DEFAULT_POLARITY.name))


@contextmanager
def _polarity(context: Context, path: str | Path | None) -> Iterator[Polarity]:
    """A given table becomes the home's own once its load is done."""
    if path is None:
        yield polarity_of(context)
        return
    with sources([path], Reading(), Skipped()) as files:
        if len(files) != 1:
            raise InputError(f"--polarity takes one table, and {path} is a folder.")
        table = Polarity(files[0])
    yield table
    keep_polarity(context.home, table)


def _store(
    context: Context, source: str, paths: Sequence[Data], facts: Iterable[Fact], senses: list[Sense], report: Loaded
) -> None:
    with context.writing() as store, loading(store, paths) as begin, rare_collection():
        before = size(store)["related"]
        with context.progress.step("Storing knowledge", unit="rows") as advance:
            write_facts(store, source, _counted(facts, report), begin, advance)
            write_senses(store, senses)
        report.added = size(store)["related"] - before


def _counted(facts: Iterable[Fact], report: Loaded) -> Iterator[Fact]:
    for fact in facts:
        report.relations[fact.relation] += 1
        yield fact
    report.kept = report.relations.total()
    report.read = report.kept + report.skipped.total()
