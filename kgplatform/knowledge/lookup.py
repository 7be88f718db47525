"""The knowledge that links a premise to its hypothesis: stored rows, IsA chains, and entailment edges."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from kgplatform.knowledge.ingest import polarity_of
from kgplatform.knowledge.records import ENTAILS, PPDB, USER, WORDNET, Fact, Pair, Partners
from kgplatform.loaders.files import is_text, sources
from kgplatform.loaders.nli import MAX_SENTENCE, PAIR, pairs_in
from kgplatform.loaders.polarity import Polarity
from kgplatform.loaders.records import records_of
from kgplatform.models.knowledge.taxonomy import Taxonomy
from kgplatform.models.knowledge.terms import Bridge, Found, Spotter, Text
from kgplatform.runtime.context import Context
from kgplatform.runtime.errors import InputError
from kgplatform.runtime.memory import rare_collection
from kgplatform.runtime.pairs import Given
from kgplatform.runtime.reading import READING, Data, Reading, Skipped, is_place
from kgplatform.runtime.streams import batches
from kgplatform.store import lookup as stored
from kgplatform.store.connection import Connection
from kgplatform.store.knowledge import loaded_sources, size
from kgplatform.store.runs import current_run

_SYMMETRIC = frozenset(["Synonym", "Antonym", "DistinctFrom", "SimilarTo", "RelatedTo", "Paraphrase"])

type _Index = dict[str, dict[str, list[Fact]]]  # head -> tail -> facts


class KnowledgeRow(NamedTuple):
    """A row of knowledge as users see it."""

    head: str
    relation: str
    tail: str
    source: str
    polarity: str
    weight: float
    steps: int  # above 1, it follows from a chain of so many stored rows
    head_in: str  # premise or hypothesis
    used: bool  # whether the model was given it


def rows_of(links: Sequence[Bridge], used: Sequence[Bridge] = ()) -> list[KnowledgeRow]:
    """Those that were used come first."""
    marked = dict.fromkeys(used, True)
    for link in links:
        marked.setdefault(link, False)
    return [
        KnowledgeRow(
            *fact.triple,
            fact.source,
            fact.polarity,
            fact.weight,
            fact.steps,
            "premise" if forward else "hypothesis",
            given,
        )
        for (fact, forward), given in marked.items()
    ]


def read_pairs(
    context: Context, *paths: Data, reading: Reading = READING, skipped: Skipped | None = None
) -> Iterator[Given]:
    """The premise and hypothesis of each row, with its `line` and `id`. A bad row has an `error`."""
    with sources(paths, reading, skipped or Skipped(), context.progress, PAIR) as files:
        yield from chain.from_iterable(map(pairs_in, files))


def given_pairs(context: Context, pairs: Data) -> Iterator[Given]:
    """Pairs as they come; those of a file, a data frame or mappings by the names of their columns."""
    if is_place(pairs):
        yield from read_pairs(context, pairs)
        return
    records = records_of(pairs)
    for first in records:
        every = chain([first], records)
        yield from map(Given.of, every) if isinstance(first, tuple | list) else read_pairs(context, every)


def look_up(context: Context, pairs: Data) -> Iterator[tuple[Given, list[KnowledgeRow]]]:
    """Each pair with the knowledge that links its premise to its hypothesis. No model is loaded."""
    return ((pair, rows_of(found.links)) for batch in found_in(context, pairs) for pair, found in batch)


def found_in(context: Context, pairs: Data) -> Iterator[list[tuple[Given, Found]]]:
    """A batch at a time, in order. Nothing is kept between calls, so a row counts from the moment that it is stored."""
    for batch in batches(given_pairs(context, pairs)):
        texts = (text for pair in batch if not pair.error for text in pair)
        if not all(text.strip() and len(text) <= MAX_SENTENCE and is_text(text) for text in texts):
            raise InputError(f"A premise or hypothesis must be text of 1 to {MAX_SENTENCE:,} characters.")
        with context.progress.step("Looking up knowledge"), rare_collection():
            found = links_in(context, [("", "") if pair.error else pair for pair in batch])
        yield list(zip(batch, found, strict=True))


def links_in(context: Context, pairs: Sequence[Pair], entailments: bool = True) -> list[Found]:
    graphs = current_run(context.store, "graphs") if entailments and context.has_store else None
    if not (graphs or (context.has_store and size(context.store)["concepts"])):  # a new user waits for no download
        return [Found(Text(premise, []), Text(hypothesis, []), []) for premise, hypothesis in pairs]
    store, spotter, polarity = context.store, Spotter(context.lexicon), polarity_of(context)
    texts = {sentence: spotter.read(sentence) for sentence in set(chain.from_iterable(pairs))}
    words = {form for word in set(chain.from_iterable(t.words for t in texts.values())) for form in spotter.forms(word)}
    relations = stored.relations_from(store, words) if graphs else set()
    spotter.mark(texts.values(), stored.concepts_from(store, words) | relations)
    if PPDB in (loaded := loaded_sources(store)):
        others = {form for text in texts.values() for word in text.words for form in spotter.inflections(word)}
        spotter.mark_inflections(texts.values(), stored.concepts_among(store, others))

    partners: dict[str, set[str]] = defaultdict(set)
    for premise, hypothesis in pairs:
        for one, other in ((texts[premise], texts[hypothesis]), (texts[hypothesis], texts[premise])):
            for term in one.terms:
                partners[term].update(other.terms)
    facts = sorted(stored.facts_between(store, partners))
    if graphs:
        among = {text: partners[text] & relations for text in relations & partners.keys()}
        facts += _entailments(store, among, graphs.id, polarity)
    facts += _taxonomy(store, loaded, partners, spotter, polarity).facts(partners)
    index: _Index = defaultdict(lambda: defaultdict(list))
    for fact in {_meaning(fact): fact for fact in facts}.values():  # the taxonomy's copy of a row also has its sense
        index[fact.head][fact.tail].append(fact)
    return [_linked(texts[premise], texts[hypothesis], index) for premise, hypothesis in pairs]


def _entailments(store: Connection, partners: Partners, run: str, polarity: Polarity) -> Iterator[Fact]:
    for head, tail, reversed_, score in sorted(stored.entailments_between(store, partners, run)):
        relation = "EntailsReversed" if reversed_ else "Entails"
        if head != tail and (sign := polarity.of(ENTAILS, relation)):
            yield Fact(head, relation, tail, ENTAILS, sign, score)


def _taxonomy(
    store: Connection, loaded: list[str], partners: Partners, spotter: Spotter, polarity: Polarity
) -> Taxonomy:
    taught = stored.taught_chains(store, list(filter(spotter.is_new, partners))) if USER in loaded else {}
    senses = stored.senses_of(store, {*partners, *chain.from_iterable(taught.values())}) if WORDNET in loaded else {}
    return Taxonomy(senses, stored.parents_above(store, set(chain.from_iterable(senses.values()))), taught, polarity.of)


def _meaning(fact: Fact) -> tuple[str, ...]:
    """Equal for two rows of one source that say the same."""
    ends = sorted((fact.head, fact.tail)) if fact.relation in _SYMMETRIC else (fact.head, fact.tail)
    return fact.source, fact.relation, *ends


def _linked(premise: Text, hypothesis: Text, index: _Index) -> Found:
    sides = ((premise.terms, hypothesis.terms, True), (hypothesis.terms, premise.terms, False))
    links = [
        Bridge(fact, forward)
        for heads, tails, forward in sides
        for head in heads
        if (known := index.get(head))
        for tail in tails
        if tail in known
        for fact in known[tail]
    ]
    return Found(premise, hypothesis, [link for link in links if _applies(link, premise, hypothesis)])


def _applies(link: Bridge, premise: Text, hypothesis: Text) -> bool:
    """To any other source, "saw" and "left" are words of their own. A word is not linked to a form of itself."""
    own, other = link.concepts
    if own not in premise.inflected and other not in hypothesis.inflected:
        return True
    return link.fact.source == PPDB and own not in hypothesis.terms and other not in premise.terms
