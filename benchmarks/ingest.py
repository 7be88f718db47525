"""`kgp ingest text` beside spaCy's `nlp.pipe` alone, and textacy, on the same text; and at a tenth of the size.

    python benchmarks/ingest.py NEWS.jsonl.gz DOCUMENTS

Each side is a whole process, loading included; the server is already up. textacy is timed if it is installed.
"""

import gzip
import json
import sys
import time
from importlib.util import find_spec
from itertools import islice
from pathlib import Path

from measure import KGP, cost_of, scratch_platform

from kgplatform import Progress
from kgplatform.loaders.resources import spacy_pipeline


def plain(path):
    """Prints the number of sentences, and the seconds that went to textacy's triples."""
    import spacy

    nlp = spacy.load(spacy_pipeline("en_core_web_sm", Progress()))
    paragraphs = (part for line in path.open() for part in json.loads(line)["text"].split("\n\n") if part.strip())
    sentences = extra = 0
    for doc in nlp.pipe(paragraphs, batch_size=128):
        sentences += sum(1 for _ in doc.sents)
        started = time.perf_counter()
        if find_spec("textacy"):
            from textacy.extract import subject_verb_object_triples

            list(subject_verb_object_triples(doc))
        extra += time.perf_counter() - started
    print(sentences, extra)


def main(source, count):
    for size in (count // 10, count):
        with scratch_platform() as platform, gzip.open(source) as lines:
            path = platform.home / "sample.jsonl"
            path.write_bytes(b"".join(islice(lines, size)))
            platform.start()
            ours = cost_of([*KGP, "--home", platform.home, "ingest", "text", path, "--json"], platform.home)
            platform.stop()
            print(f"kgp, {size:,} documents: {ours.seconds:.1f} s, {ours.gigabytes:.2f} GB", flush=True)
            if size == count:
                peer = cost_of([sys.executable, __file__, path])
                sentences, extra = map(float, peer.output.split())
                print(f"{sentences:,.0f} sentences by spaCy's count; kgp {sentences / ours.seconds:.0f}/s")
                for name, seconds in [("nlp.pipe", peer.seconds - extra), ("textacy", peer.seconds)][
                    : 1 + bool(find_spec("textacy"))
                ]:
                    print(f"{name}: {sentences / seconds:.0f}/s; kgp is {seconds / ours.seconds:.2f}x as fast")


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2])) if len(sys.argv) > 2 else plain(Path(sys.argv[1]))
