"""From framed questions to scored candidates: choose sentences, read them, gate by marker, judge, and score.

Each step takes all the questions, so that a model runs once for a batch.
"""

from collections.abc import Collection, Iterable, Sequence

from kgplatform.answers.choosing import choose, order, reorder
from kgplatform.answers.gathering import gather
from kgplatform.answers.inquiry import Inquiry
from kgplatform.answers.judging import Linker, promising
from kgplatform.answers.knowledge import Knower
from kgplatform.answers.retrieval import Retriever
from kgplatform.entailment.judges import judge
from kgplatform.knowledge.parsing import trees_of
from kgplatform.language.lexicon import Lexicon
from kgplatform.loaders.thesaurus import load_thesaurus
from kgplatform.models.answers.candidates import Perusal
from kgplatform.models.answers.gate import Gate
from kgplatform.models.answers.likeness import Likeness
from kgplatform.models.answers.reader import Reader
from kgplatform.models.answers.scorer import Scorer, nli_features
from kgplatform.models.classifier import Classifier
from kgplatform.models.pretrained import held
from kgplatform.runtime.context import Context
from kgplatform.runtime.progress import Progress
from kgplatform.runtime.settings import CAREFUL_NLI, DEFAULT_READER, RANKER

_LIKELY = -1.0  # log odds


class Pipeline:
    def __init__(self, context: Context, scorer: Scorer, nli: str, without: Collection[str] = ()) -> None:
        self._lexicon, self._scorer, self._without = context.lexicon, scorer, without
        self._reader, self._judge = held(Reader, DEFAULT_READER), judge(context, nli)
        self.likeness = held(_likeness, DEFAULT_READER, context.lexicon)
        self.gate = Gate(trees_of(context))
        knower = None if "knowledge" in without else Knower(context, self.likeness)
        self._retriever = Retriever(context, self.likeness, knower)
        self._linker = Linker(self.gate, self._reader, self.likeness, context.lexicon)

    def run(self, inquiries: Sequence[Inquiry]) -> None:
        self.retrieve(inquiries)
        self.read(inquiries)
        self.judge(inquiries)

    def entails(self, pairs: list[tuple[str, str]]) -> list[float]:
        return list(self._judge.entails(pairs).tolist())

    def retrieve(self, inquiries: Sequence[Inquiry]) -> None:
        for inquiry in inquiries:
            self._retriever.retrieve(inquiry)

    def read(self, inquiries: Sequence[Inquiry]) -> None:
        for inquiry in inquiries:
            order(inquiry, self._scorer.passages["open" if inquiry.framed.frame.is_open else "closed"])
        reorder([inquiry for inquiry in inquiries if inquiry.framed.frame.is_claim], _relevance)
        for inquiry in inquiries:
            choose(inquiry)
        open_ = (inquiry for inquiry in inquiries if inquiry.framed.frame.is_open and "reader" not in self._without)
        asked = [(inquiry.framed.frame.question, window) for inquiry in open_ for window in inquiry.windows]
        margins = self._reader.read([(question, window.text) for question, window in asked])
        readings = {id(window): Perusal(window, found) for (_, window), found in zip(asked, margins, strict=True)}
        for inquiry in inquiries:
            gather(inquiry, [readings.get(id(window)) for window in inquiry.windows], self.likeness, self._lexicon)

    def judge(self, inquiries: Sequence[Inquiry]) -> None:
        """The promising candidates pass the gate and the NLI model. The others keep their first score."""
        pairs = []
        for inquiry in inquiries:
            self._scorer.score(inquiry.candidates)
            chosen = promising(inquiry, self._scorer, self._lexicon)
            linked = {candidate: self._linker.pair(inquiry, candidate) for candidate in chosen}
            pairs.append({candidate: pair for candidate, pair in linked.items() if "way:" in candidate.features})
        odds = self._odds(pair for some in pairs for pair in some.values())
        turned = {
            candidate: (some[candidate][0], statement)
            for inquiry, some in zip(inquiries, pairs, strict=True)
            for candidate in some
            if odds and odds[some[candidate]][0] > _LIKELY and (statement := self._linker.turned(inquiry, candidate))
        }
        odds |= self._odds(turned.values())  # NLI models are lax about who does what to whom
        for some in pairs:
            sides = {c: odds[pair][:: -1 if "claim:no" in c.features else 1] for c, pair in some.items() if odds}
            for candidate, (for_, against) in sides.items():
                candidate.features |= nli_features(for_, against, max(side[0] for side in sides.values()))
                candidate.features["nli:careful"] = self._judge.name == CAREFUL_NLI and "claim:" in candidate.features
                if candidate in turned:
                    other = odds[turned[candidate]][0]
                    candidate.features |= {"nli:turned": 1, "nli:lead": for_ - other, "nli:trails": other > for_}
            self._scorer.score(list(some))

    def _odds(self, pairs: Iterable[tuple[str, str]]) -> dict[tuple[str, str], list[float]]:
        distinct = list(dict.fromkeys(pairs)) * ("nli" not in self._without)
        return dict(zip(distinct, self._judge.odds(distinct, "Checking answers").tolist(), strict=True))


def _relevance(pairs: list[tuple[str, str]]) -> list[float]:
    return list(held(Classifier, RANKER).classify(pairs)[:, 0].tolist())


def _likeness(reader: str, lexicon: Lexicon) -> Likeness:
    return Likeness(held(Reader, reader).word_vectors, lexicon, load_thesaurus(Progress()))
