"""Samples of stored triples from four genres, and their labels.

    python scripts/samples.py DATA fit|test COUNT

prints those of the first COUNT of each genre that lack a label; of `test`, only those over the default confidence.

`supported.csv` has the labels, by a digest of sentence and triple. They are model-labelled: 1 if the sentence, read in
its document, supports the triple, and its names stand for the right things. The two halves share no document.
"""

import csv
import sys
from pathlib import Path

from fitting import extractor, records

from kgplatform.corpus.labelled import Tokens
from kgplatform.corpus.records import Block
from kgplatform.models.corpus.extractor import Excerpt
from kgplatform.models.corpus.fitted import fitted
from kgplatform.runtime.ids import content_digest

LABELS = Path(__file__).with_name("supported.csv")


def genres(data):
    mixed = [
        row for row in records(data / "references/train.jsonl.gz") if not row["id"].startswith(("GUM_bio", "GUM_news"))
    ]
    return {
        "encyclopedia": records(data / "questions/wikipedia/documents.jsonl.gz")[:120],
        "world news": records(data / "news/wikinews.jsonl.gz")[:60],
        "business": records(data / "news/reuters21578.jsonl.gz")[::120],
        "papers, guides and speech": [{"text": Tokens(row["tokens"][:500]).text} for row in mixed],
    }


def sampled(data, half, reader):
    """For each genre, its stored mentions with their digests and sentences, in the order of the digests."""
    for genre, rows in genres(data).items():
        texts = [Excerpt([Block(row["text"])], row.get("title"), document="text") for row in rows[half == "test" :: 2]]
        found = {
            content_digest(sentence.text, m.subject.text, m.relation, m.object.text)[:10]: (m, sentence.text)
            for extraction in reader.extract(texts)
            for sentence in extraction.sentences
            for m in sentence.mentions
            if m.resolved
        }
        yield genre, sorted(found.items())


def labels():
    with LABELS.open() as file:
        return {row["digest"]: int(row["supported"]) for row in csv.DictReader(file)}


if __name__ == "__main__":
    known = labels()
    for _, found in sampled(Path(sys.argv[1]), sys.argv[2], extractor()):
        least = fitted("confidence").threshold * (sys.argv[2] == "test")
        for digest, (mention, sentence) in [row for row in found if row[1][0].confidence >= least][: int(sys.argv[3])]:
            if digest not in known:
                print(digest, mention.subject.text, mention.relation, mention.object.text, sentence, sep="\t")
