"""What can be exported, and what `status` and `ask` say after an upgrade."""

REREAD_DUE = "An earlier release read {:,} documents. `kgp reread` finds more in them."
TABLES = {
    "facts": "the stated facts, with their counts, dates, scores and evidence",
    "predictions": "the predicted links, with their evidence",
    "entailments": "the edges of an entailment graph",
    "mentions": "the mentions that models train on, each with its sentence, spans, types and split",
    "entities": "the entities, with their types",
    "relations": "the typed relations, with their counts",
    "documents": "the documents' ids, titles, sources and dates",
    "sentences": "the stored sentences",
    "knowledge": "the lexical knowledge between concepts",
    "concepts": "the concepts",
    "corrections": "your rejections, merges and splits",
}
