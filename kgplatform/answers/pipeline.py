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
from kgplatform.knowledge.parsing import trees_of
from kgplatform.language.lexicon import Lexicon
from kgplatform.language.questions import worded_triple
from kgplatform.loaders.thesaurus import load_thesaurus
from kgplatform.models.answers.candidates import Perusal
from kgplatform.models.answers.filler import Filler
from kgplatform.models.answers.gate import Gate
from kgplatform.models.answers.likeness import Likeness
from kgplatform.models.answers.reader import Reader
from kgplatform.models.answers.scorer import Scorer, nli_features
from kgplatform.models.classifier import Classifier
from kgplatform.models.entailment.judge import Judge
from kgplatform.models.pretrained import held
from kgplatform.runtime.arrays import Array
from kgplatform.runtime.context import Context
from kgplatform.runtime.progress import Progress
from kgplatform.runtime.settings import CAREFUL_NLI, DEFAULT_JUDGE, DEFAULT_READER, FILLER, RANKER

_LIKELY = -1.0  # log odds


class Pipeline:
    def __init__(self, context: Context, scorer: Scorer, nli: str, without: Collection[str] = ()) -> None:
        self._lexicon, self._scorer, self._without = context.lexicon, scorer, without
        self._reader = held(Reader, DEFAULT_READER)
        closed = CAREFUL_NLI if nli == DEFAULT_JUDGE else nli  # a yes or no takes a model that can say no
        self._judges = {True: Judge(nli, None, context.progress), False: Judge(closed, None, context.progress)}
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
        return list(self._judges[True].entails(pairs).tolist())

    def retrieve(self, inquiries: Sequence[Inquiry]) -> None:
        for inquiry in inquiries:
            self._retriever.retrieve(inquiry)

    def read(self, inquiries: Sequence[Inquiry]) -> None:
        for inquiry in inquiries:
            self._word(inquiry)
            order(inquiry, self._scorer.passages["open" if inquiry.framed.frame.is_open else "closed"])
        reorder([inquiry for inquiry in inquiries if not inquiry.framed.frame.is_open], _relevance)
        for inquiry in inquiries:
            choose(inquiry)
        open_ = (inquiry for inquiry in inquiries if inquiry.framed.frame.is_open and "reader" not in self._without)
        asked = [(inquiry.framed.frame.question, window) for inquiry in open_ for window in inquiry.windows]
        margins = self._reader.read([(question, window.text) for question, window in asked])
        readings = {id(window): Perusal(window, found) for (_, window), found in zip(asked, margins, strict=True)}
        for inquiry in inquiries:
            gather(inquiry, [readings.get(id(window)) for window in inquiry.windows], self.likeness, self._lexicon)

    def _word(self, inquiry: Inquiry) -> None:
        """An open triple gets its question."""
        frame, entities = inquiry.framed.frame, inquiry.framed.entities
        if frame.is_open and not frame.wanted and inquiry.prospects:
            person = any(
                n.entity in entities and n.type == "person" for p in inquiry.prospects for n in p.passage.names
            )
            expected = held(Filler, FILLER, self._lexicon).expected
            frame = worded_triple(frame, self._lexicon, lambda relation, subject: expected(relation, subject, person))
            inquiry.framed = inquiry.framed._replace(frame=frame)

    def judge(self, inquiries: Sequence[Inquiry]) -> None:
        """The promising candidates pass the gate and the NLI model. The others keep their first score."""
        for is_open, judge in self._judges.items():
            self._judge(judge, [inquiry for inquiry in inquiries if inquiry.framed.frame.is_open == is_open])

    def _judge(self, judge: Judge, inquiries: Sequence[Inquiry]) -> None:
        pairs = []
        for inquiry in inquiries:
            self._scorer.score(inquiry.candidates)
            chosen = promising(inquiry, self._scorer, self._lexicon)
            linked = {candidate: self._linker.pair(inquiry, candidate) for candidate in chosen}
            pairs.append({candidate: pair for candidate, pair in linked.items() if "way:" in candidate.features})
        judged = _examined(judge, (pair for some in pairs for pair in some.values() if "nli" not in self._without))
        turned = {
            candidate: (pair[0], statement)
            for inquiry, some in zip(inquiries, pairs, strict=True)
            for candidate, pair in some.items()
            if judged and judged[pair][0] > _LIKELY and (statement := self._linker.turned(inquiry, candidate))
        }
        judged |= _examined(judge, turned.values())  # NLI models are lax about who does what to whom
        for some in pairs:
            sides = {
                c: judged[pair][:2].tolist()[:: -1 if "claim:no" in c.features else 1]
                for c, pair in some.items()
                if judged
            }
            for candidate, (for_, against) in sides.items():
                candidate.features |= nli_features(for_, against, max(side[0] for side in sides.values()))
                if judge.name == DEFAULT_JUDGE:
                    candidate.state = judged[some[candidate]][2:]
                if candidate in turned:
                    other = float(judged[turned[candidate]][0])
                    candidate.features |= {"nli:turned": 1, "nli:lead": for_ - other, "nli:trails": other > for_}
            self._scorer.score(list(some))


def _examined(judge: Judge, pairs: Iterable[tuple[str, str]]) -> dict[tuple[str, str], Array]:
    distinct = list(dict.fromkeys(pairs))
    return dict(zip(distinct, judge.examine(distinct), strict=True))


def _relevance(pairs: list[tuple[str, str]]) -> list[float]:
    return list(held(Classifier, RANKER).classify(pairs)[:, 0].tolist())


def _likeness(reader: str, lexicon: Lexicon) -> Likeness:
    return Likeness(held(Reader, reader).word_vectors, lexicon, load_thesaurus(Progress()))
