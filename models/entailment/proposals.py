"""Which entailments are worth an NLI model's time: a graph's best, WordNet's, and those most alike."""

from collections import Counter
from itertools import islice

import numpy as np

from kgplatform.entailment.records import Implication
from kgplatform.language.relation import may_lead_to, parse_relation
from kgplatform.models.entailment.graph import Graph
from kgplatform.models.entailment.nearness import Embed, unit
from kgplatform.models.entailment.vocabulary import Vocabulary
from kgplatform.models.entailment.wording import Wording
from kgplatform.runtime.arrays import Array

_FROM_GRAPH, _FROM_WORDNET, _ALIKE = 6, 3, 6
_LOOKED_AT = 60  # of each source, to find that many
_EMBEDDED = 6_000  # the commonest relation texts
_LEAST_OVERLAP = 0.02


class Proposer:
    def __init__(self, vocabulary: Vocabulary, graph: Graph, threshold: float, embed: Embed, wording: Wording) -> None:
        self._vocabulary, self._graph, self._threshold, self._wording = vocabulary, graph, threshold, wording
        self._vectors = unit(embed(vocabulary.texts[:_EMBEDDED])) if vocabulary.texts else np.empty((0, 0))

    def of(self, text: str, depth: int = 1) -> list[Implication]:
        """A premise's candidates, `depth` times as many as usual."""
        vocabulary, wording, i = self._vocabulary, self._wording, self._vocabulary.position(text)
        overlaps = vocabulary.overlaps_of(text)
        likeness = 2 * overlaps[:_EMBEDDED]
        if i is not None and i < _EMBEDDED:
            likeness += self._vectors @ self._vectors[i]
        alike = np.argsort(-likeness * (overlaps[:_EMBEDDED] >= _LEAST_OVERLAP), kind="stable")[:_LOOKED_AT]
        sources = [
            (_from_graph(text, vocabulary, self._graph, self._threshold), _FROM_GRAPH),
            ([(other, False) for other in _from_wordnet(text, vocabulary, overlaps, wording)], _FROM_WORDNET),
            ([(vocabulary.texts[j], False) for j in alike.tolist() if overlaps[j] >= _LEAST_OVERLAP], _ALIKE),
        ]
        found: list[Implication] = []
        for candidates, limit in sources:
            implications = filter(None, (vocabulary.implication(text, *candidate) for candidate in candidates))
            found += islice((q for q in implications if q not in found and wording.plausible(q)), depth * limit)
        return found


def _from_graph(text: str, vocabulary: Vocabulary, graph: Graph, threshold: float) -> list[tuple[str, bool]]:
    labels, support = graph.labels, Counter[tuple[str, bool]]()
    for label in graph.nodes.get(text, {}).values():
        weight = vocabulary.mentions.get(labels.relations[labels.relation[label]], 0)
        for other, score in graph.best(label, _LOOKED_AT, threshold) if label <= labels.mirror[label] else ():
            hypothesis = labels.relations[labels.relation[other]].text
            # Dividing by frequency keeps "be" and "have" from filling every list.
            lift = weight * score / (1 + vocabulary.counts[hypothesis]) ** 0.5
            support[hypothesis, bool(labels.flipped[label] != labels.flipped[other])] += lift
    premise = parse_relation(text)  # its plans and stakes share its pairs, and would take every place
    forms = (((other, turned), parse_relation(other)) for (other, turned), _ in support.most_common(_LOOKED_AT))
    return [best for best, form in forms if may_lead_to(premise, form) and not (premise.whole and form.partial)]


def _from_wordnet(text: str, vocabulary: Vocabulary, overlaps: Array, wording: Wording) -> list[str]:
    """The relation with its verb, or its whole base, exchanged for a synonym or a hypernym."""
    marker, base = parse_relation(text)
    verb, lexicon = wording.verb(text), wording.lexicon
    found = {}
    for other, strength in wording.thesaurus.entailed(wording.thesaurus.senses(verb)).items():
        head, *particles = other.split()
        words = ["be", lexicon.participle(head), *particles] if base.startswith("be ") else [head, *particles]
        for tail in (verb[1:], []):
            at = vocabulary.position(candidate := " ".join([marker, *words, *tail]).strip())
            if at is not None and overlaps[at] >= _LEAST_OVERLAP:
                found[candidate] = strength * overlaps[at]
    return sorted(found, key=lambda candidate: (-found[candidate], candidate))[:_LOOKED_AT]
