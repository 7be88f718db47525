"""Training knowledge embeddings, and writing the pair encoder's scores back."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, replace
from pathlib import Path
from random import Random
from typing import Any

from kgplatform.knowledge.ingest import polarity_of
from kgplatform.knowledge.nli_data import NliFiles, read_data
from kgplatform.knowledge.records import NEG, WORDNET, Fact, Pair
from kgplatform.knowledge.settings import KnowledgeSettings, knowledge_settings
from kgplatform.models.knowledge.embeddings import PairEncoder, TransE, load_embedder
from kgplatform.models.knowledge.taxonomy import USUAL
from kgplatform.models.knowledge.terms import Bridge, Found
from kgplatform.models.pretrained import fingerprint
from kgplatform.models.training.folders import description_in, is_trained
from kgplatform.runtime.context import Context
from kgplatform.runtime.errors import NotTrainedError
from kgplatform.runtime.ids import content_digest
from kgplatform.runtime.reading import READING, Place, Reading
from kgplatform.store.knowledge import concept_pages, facts_from, siblings_of, size, write_scores
from kgplatform.store.runs import Run, recorded

_ROWS_A_HEAD = 20  # so that no hub fills a sample


def train_knowledge(
    context: Context,
    /,
    *paths: Place,
    labels: Sequence[str] | None = None,
    reading: Reading = READING,
    preset: str = "default",
    **settings: Any,
) -> Run:
    """Train embeddings on the knowledge in some NLI files, or on a sample of the store, and score its edges."""
    chosen = knowledge_settings(preset, settings)
    return embed(
        context,
        chosen,
        read_data(context, NliFiles(paths, labels, reading), None, chosen.limit).found if paths else None,
    )


def embed(context: Context, settings: KnowledgeSettings, found: Sequence[Found] | None) -> Run:
    with context.writing() as store:
        work = Embedding(context, settings, found)
        run = Run(work.id, "knowledge", settings.method, asdict(settings), 0)
        with recorded(store, run):
            folder = work.fit(context.home.folder("runs"))
            run.metrics = description_in(folder)["metrics"]
            if isinstance(model := load_embedder(folder), PairEncoder):
                pages = (facts_from(store, texts) for texts in concept_pages(store))
                edges, total = (
                    (pages, size(store)["related"]) if settings.score_all else ([work.facts], len(work.facts))
                )
                write_scores(store, _scores(context, model, edges, total), run.id)
    return run


class Embedding:
    """One training of embeddings. Its id is the same for the same work, which is how a killed one is found again."""

    def __init__(self, context: Context, settings: KnowledgeSettings, found: Sequence[Found] | None) -> None:
        self._context, self._settings = context, settings
        links = {link for item in found or () for link in item.links}
        sample = (
            sample_facts(context, settings.sample, settings.seed) if not found or settings.method == "transe" else []
        )
        facts = settings.for_training({*(link.fact for link in links), *sample})
        if not facts:
            raise NotTrainedError(
                f"No stored knowledge fits the setup {settings.setup}{' and the training pairs' * bool(found)}. "
                "Load some first, as with `kgp ingest wordnet`."
            )
        self.facts = sorted(facts, key=lambda fact: fact._replace(sense=0))
        # The paper's pairs have the premise's concept first. A row from the store is as likely to be met either way.
        random = Random(settings.seed)
        kept = [link for link in links if link.fact in facts]
        if not found:
            kept = [Bridge(fact, random.choice((True, False))) for fact in self.facts]
        self._examples = sorted({(link.concepts, link.fact.polarity) for link in kept})
        same = (
            replace(settings, score_all=False),
            fingerprint(settings.encoder),
            [(*fact.triple, fact.source, fact.polarity) for fact in self.facts],
        )
        self.id = f"{settings.method}-{content_digest(*same, self._examples)[:12]}"

    def fit(self, runs: Path) -> Path:
        if not is_trained(folder := runs / self.id):
            model: PairEncoder | TransE
            if self._settings.method == "transe":
                model, name = TransE.over(self.facts, self._settings), "TransE"
            else:
                model, name = PairEncoder(self._settings), "the pair encoder"
                model.teach(self._examples)
            best = model.fit(folder, name, model.dev_score, self._context.progress)
            negative = sum(fact.polarity == NEG for fact in self.facts)
            model.finish(folder, {"dev_accuracy": best, "positive": len(self.facts) - negative, "negative": negative})
        return folder


def sample_facts(context: Context, rows: int, seed: int) -> list[Fact]:
    """The rows of concepts drawn at random, and a co-hyponym for each noun. The same store gives the same sample."""
    store, random = context.store, Random(seed)
    share = 2 * rows / max(size(store)["concepts"], 1)
    heads = [text for page in concept_pages(store) for text in page if random.random() < share]
    random.shuffle(heads)
    sign = polarity_of(context).of(WORDNET, "CoHyponym")
    facts: list[Fact] = []
    step = min(rows // _ROWS_A_HEAD + 1, 2_000)
    for start in range(0, len(heads), step):
        some, by_head = heads[start : start + step], dict[str, list[Fact]]()
        for fact in facts_from(store, some):
            by_head.setdefault(fact.head, []).append(fact)
        facts += [fact for own in by_head.values() for fact in random.sample(own, min(len(own), _ROWS_A_HEAD))]
        if sign:
            facts += [Fact(a, "CoHyponym", b, WORDNET, sign, steps=2) for a, b in siblings_of(store, some, USUAL)]
        if len(facts) >= rows:
            break
    return facts


def _scores(
    context: Context, model: PairEncoder, pages: Iterable[list[Fact]], total: int
) -> Iterator[tuple[str, str, float]]:
    with context.progress.step("Scoring edges", total, "rows") as advance:
        for facts in pages:
            for start in range(0, len(facts), 5_000):
                pairs: list[Pair] = [(fact.head, fact.tail) for fact in facts[start : start + 5_000]]
                yield from ((*pair, score) for pair, score in zip(pairs, model.scores(pairs).tolist(), strict=True))
                advance(len(pairs))
