"""textacy's subject-verb-object triples on CaRB, with the same pipeline and scoring as `kgp eval extraction`.

python benchmarks/textacy_carb.py dev_gold.tsv
"""

import sys
from pathlib import Path

import spacy
from textacy.extract import subject_verb_object_triples

from kgplatform import Progress
from kgplatform.corpus.carb import score
from kgplatform.loaders.carb import read_gold
from kgplatform.loaders.files import Source
from kgplatform.loaders.resources import spacy_pipeline

gold = read_gold(Source(Path(sys.argv[1]), sys.argv[1]))
docs = spacy.load(spacy_pipeline("en_core_web_sm", Progress())).pipe(gold)
found = {
    doc.text: [
        tuple(" ".join(token.text for token in part) for part in triple) for triple in subject_verb_object_triples(doc)
    ]
    for doc in docs
}
scores = score(gold, found)
print(f"precision {scores.precision:.3f}, recall {scores.recall:.3f}, F1 {scores.f1:.3f}")
