"""What a corpus shows of its relation texts: how common each is, under which types, and with which arguments."""

from collections import Counter, defaultdict
from collections.abc import Iterator

import numpy as np
from scipy import sparse

from kgplatform.corpus.records import Corpus, TypedRelation
from kgplatform.entailment.records import Implication
from kgplatform.language.relation import parse_relation
from kgplatform.models.entailment.matrices import stochastic
from kgplatform.runtime.arrays import Array, positions

_MIN_MENTIONS = 3
_TRANSITIVE = 0.2  # the least share of a verb's mentions that have a direct object, if those are no parsing errors


class Vocabulary:
    def __init__(self, corpus: Corpus) -> None:
        ids, relation, mentions = np.unique(corpus.relation, return_inverse=True, return_counts=True)
        relations = [corpus.relations[id_] for id_ in ids.tolist()]
        self.mentions: dict[TypedRelation, int] = dict(zip(relations, mentions.tolist(), strict=True))
        self._typed = {(relation.text, *relation.types): relation for relation in relations}
        self._by_text: dict[str, list[TypedRelation]] = defaultdict(list)
        self.counts: Counter[str] = Counter()
        for typed in sorted(relations, key=lambda typed: (-self.mentions[typed], typed.id)):
            self._by_text[typed.text].append(typed)
            self.counts[typed.text] += self.mentions[typed]
        self._of_verb: Counter[str] = Counter()
        for text, count in self.counts.items():
            self._of_verb[text.split()[0]] += count
        self.texts = [text for text, count in self.counts.most_common() if count >= _MIN_MENTIONS]  # commonest first
        # The same texts, in the order of their commonest typed relations
        self.premises = [text for text in self._by_text if self.counts[text] >= _MIN_MENTIONS]
        self._index = {text: i for i, text in enumerate(self.texts)}
        facts = np.unique(corpus.fact, return_index=True)[1]
        text_of = np.array([self._index.get(typed.text, -1) for typed in relations], np.int64)[relation[facts]]
        facts, text_of = facts[text_of >= 0], text_of[text_of >= 0]
        entities = np.unique([corpus.subject[facts], corpus.object[facts]])
        shape = (len(self.texts), len(entities))
        self._subjects, self._objects = (
            stochastic(
                sparse.csr_array((np.ones(len(facts)), (text_of, positions(entities, end[facts]))), shape)
            ).sqrt()
            for end in (corpus.subject, corpus.object)
        )
        self._by_object = self._objects.T.tocsr()

    def implication(self, premise: str, hypothesis: str, reversed_: bool) -> Implication | None:
        """With the commonest types that have both relations, if any do and the hypothesis is well attested."""
        base = parse_relation(hypothesis).base
        if hypothesis not in self._index or (" " not in base and self.counts[base] < _TRANSITIVE * self._of_verb[base]):
            return None
        implication = Implication(premise, hypothesis, reversed_)
        return next((implication._replace(types=start.types) for start, _ in self.typed(implication)), None)

    def typed(self, implication: Implication) -> Iterator[tuple[TypedRelation, TypedRelation]]:
        """The premise and hypothesis under each type pair that has both."""
        for start in self._by_text.get(implication.premise, ()):
            types = (start.object_type, start.subject_type) if implication.reversed else start.types
            if end := self._typed.get((implication.hypothesis, *types)):
                yield start, end

    def overlaps(self, implications: list[Implication]) -> Array:
        """The Bhattacharyya coefficient of the entities that the two relations take in the premise's object's place.

        It tells the sense and the role of a word, which a model that reads made-up sentences cannot see.
        """
        premise, hypothesis = (
            np.array([[self._index[text] for text in q.texts] for q in implications], int).reshape(-1, 2).T
        )
        straight, turned = (
            (self._objects[premise] * end[hypothesis]).sum(1) for end in (self._objects, self._subjects)
        )
        return np.asarray(np.where([implication.reversed for implication in implications], turned, straight))

    def overlaps_of(self, text: str) -> Array:
        """The same with each of `texts`, in the same order of arguments."""
        return np.asarray((self._objects[[self._index[text]]] @ self._by_object).toarray()[0])

    def position(self, text: str) -> int | None:
        return self._index.get(text)
