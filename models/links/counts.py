"""What plain counts over the observed pairs say of a link. They are the baselines, and inputs of the default model."""

import numpy as np
from scipy import sparse

from kgplatform.models.links.dataset import Dataset, indicator, within
from kgplatform.runtime.arrays import Array

FEATURES = 5


class Counts:
    """Counts over the chosen rows of a dataset. An example's own row never counts towards its features."""

    def __init__(self, dataset: Dataset, rows: Array) -> None:
        self._dataset, self._counted = dataset, rows.astype(np.float32)
        labels, every = dataset.labels, np.arange(len(rows))
        observed = sparse.diags_array(self._counted) @ dataset.observed
        self._share = (self._counted * dataset.rich / np.diff(dataset.observed.indptr)).astype(np.float32)
        self._together = (dataset.observed.T @ (sparse.diags_array(self._share) @ observed)).tocsr()  # [labels, labels]
        self._frequency = (dataset.rich @ observed).astype(np.float32)
        entities = [indicator(end, every, (len(dataset.entities), len(rows))) for end in dataset.ends]
        self._typed = [(entity @ observed).tocsr() for entity in entities]  # [entities, labels] for each end
        # The same whatever the other entity's type: a role is a relation's text, and which side one takes in it.
        text = np.unique([relation.text for relation in labels.relations], return_inverse=True)[1][labels.relation]
        shape = (len(labels), 2 * int(text.max()) + 2)
        self._roles = [indicator(np.arange(len(labels)), 2 * text + (labels.flipped ^ end), shape) for end in (0, 1)]
        once = sparse.diags_array(np.where(labels.same_types[labels.relation], 0.5, 1).astype(np.float32))
        self._untyped = (self._typed[0] @ once @ self._roles[0] + self._typed[1] @ once @ self._roles[1]).tocsr()
        self._to_labels: dict[tuple[int, int], sparse.csr_array] = {}

    def frequency(self, graph: int, examples: Array) -> Array:
        return np.asarray(np.tile(self._frequency[self._dataset.labels.of(graph)], (len(examples), 1)))

    def chain(self, graph: int, examples: Array) -> Array:
        """A walk from the mention's relation to one of its pairs, and on to one of that pair's relations."""
        steps = within(self._together[self._dataset.label[examples]], self._dataset.labels.of(graph)).toarray()
        walk: Array = steps / np.maximum(steps.sum(1, keepdims=True), 1e-9)
        return walk

    def features(self, graph: int, examples: Array) -> list[sparse.csr_array]:
        """Each [examples, the graph's labels]: how often a label goes with its relation, and with each end."""
        dataset, columns = self._dataset, self._dataset.labels.of(graph)
        rows = dataset.row[examples]
        observed = dataset.positives(graph, examples)
        own = sparse.diags_array(self._counted[rows]) @ observed
        found = [
            within(self._together[dataset.label[examples]], columns) - sparse.diags_array(self._share[rows]) @ observed
        ]
        for end, entities in enumerate(dataset.ends[:, rows]):
            if (graph, end) not in self._to_labels:
                self._to_labels[graph, end] = self._roles[end][columns].T.tocsr()
            distinct, where = np.unique(entities, return_inverse=True)  # hubs recur within a batch
            found.append(self._typed[end][distinct][:, columns][where] - own)
            found.append((self._untyped[distinct] @ self._to_labels[graph, end])[where] - own)
        return found
