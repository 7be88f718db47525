"""What can be exported."""

TABLES = {
    "facts": "the stated facts, with their counts, dates and scores",
    "predictions": "the predicted links, with their evidence",
    "entailments": "the edges of an entailment graph",
    "mentions": "every mention, with its sentence, spans, types and split",
    "entities": "the entities, with their types",
    "relations": "the typed relations, with their counts",
    "documents": "the documents' ids, titles, sources and dates",
    "sentences": "the stored sentences",
    "knowledge": "the lexical knowledge between concepts",
    "concepts": "the concepts",
}
