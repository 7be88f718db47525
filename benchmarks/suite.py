"""Every feature through the CLI and the Python API, at a small size and at ten times that, beside its peer.

    python benchmarks/suite.py DATA [ARTICLES]

DATA holds `news/allsides-001.jsonl.gz`, `mnli/`, `levy_holt/` and `conceptnet/`. The small size is ARTICLES (60), and
the other inputs are multiples of it. The README's made-up news is added, so that there is enough to learn from.

The CLI and the API each have a home with a running server. CLI times are whole commands; the API and the peers share
one process, with its imports done and the NLI models loaded.
A peer that is not installed (`pip install sentence-transformers pykeen`) is left out.
"""

import json
import sys
from collections.abc import Callable
from contextlib import chdir, suppress
from importlib import import_module
from itertools import islice
from pathlib import Path
from types import SimpleNamespace
from typing import NamedTuple

import pandas as pd
import peers
import writing
from measure import KGP, cost_of, scratch_platform
from public_knowledge import write_conceptnet
from xopen import xopen

from kgplatform.core.settings import CAREFUL_NLI, DEFAULT_NLI

EXAMPLES = Path(__file__).resolve().parent.parent / "examples" / "news.jsonl"


class Feature(NamedTuple):
    command: str  # in which {name} is one of the inputs
    call: Callable
    peer: Callable | None = None


def trains(model, *flags, **settings):
    words = f"train {model}" if model in ("conve", "tucker") else f"train links --model {model}"
    return " ".join([words, *flags]), lambda p, i: p.train_links(model, **settings)


FEATURES = [
    Feature("extract {few}", lambda p, i: list(p.extract(i.few)), lambda p, i: peers.spacy_pipe(p, i.few)),
    Feature("ingest text {news}", lambda p, i: p.ingest_text(i.news), lambda p, i: peers.spacy_pipe(p, i.news)),
    Feature(*trains("conve", "--epochs 1", epochs=1), peers.pykeen("conve")),
    Feature(*trains("tucker", "--epochs 1", epochs=1), peers.pykeen("tucker")),
    Feature(*trains("cooce", "--fine-tune --epochs 1", fine_tune=True, epochs=1), peers.plain_fine_tuning),
    Feature(*trains("cooce")),
    Feature(*trains("default")),
    Feature("eval links", lambda p, i: p.evaluate_links()),
    Feature(
        "graphs build --local --nli-budget 0",
        lambda p, i: p.build_graphs(scope="local", nli_budget=0),
        peers.plain_aug_mc,
    ),
    Feature("graphs build --nli-budget {size}", lambda p, i: p.build_graphs(nli_budget=i.size)),
    Feature("graphs show acquire", lambda p, i: p.show_graph("acquire")),
    Feature("predict", lambda p, i: p.predict()),
    Feature("ask Obama meet ?", lambda p, i: p.ask("Obama", "meet", "?")),
    Feature("entails --pairs {claims}", lambda p, i: p.entails_pairs(i.claims), peers.cross_encoder_on_triples),
    Feature("ingest conceptnet {dump}", lambda p, i: p.ingest_conceptnet(i.dump)),
    Feature("lookup --pairs {sentences}", lambda p, i: list(p.look_up(p.read_pairs(i.sentences)))),
    Feature("nli --pairs {sentences}", lambda p, i: list(p.nli_pairs(p.read_pairs(i.sentences))), peers.cross_encoder),
    Feature("status", lambda p, i: p.status()),
    Feature("query entities", lambda p, i: p.query("entities")),
    Feature("export facts cli.parquet", lambda p, i: p.export("facts", "api.parquet"), peers.driver_and_pandas),
    Feature("export graphml cli.graphml", lambda p, i: p.export_graphml("api.graphml"), peers.driver_and_networkx),
    Feature("ingest triples {triples}", lambda p, i: p.ingest_triples(i.triples), peers.merge_recipe),
    Feature("db backup cli.zip", lambda p, i: p.backup("api.zip")),
]


def inputs_of(data, size, folder):
    def head(name, count):
        with xopen(data / name) as lines:
            return [line.rstrip("\n") for line in islice(lines, count)]

    def saved(name, lines):
        (folder / name).write_text("".join(f"{line}\n" for line in lines))
        return folder / name

    claims = (line.split("\t") for line in head("levy_holt/dev_s.txt", size // 3))
    knowledge = (line.split("\t") for line in head("conceptnet/english_398k.tsv.gz", 100 * size))
    write_conceptnet([(relation, start, end) for start, relation, end, _ in knowledge], folder / "dump.csv")
    parts = writing.generate(50 * size, 1)
    rows = [
        (s.text, relation, o.text, s.type, o.type, sentence.text)
        for part in parts
        for sentence in part.sentences
        for s, relation, o, *_ in sentence.mentions
    ]
    columns = ["subject", "relation", "object", "subject_type", "object_type", "sentence"]
    pd.DataFrame(rows, columns=columns).to_csv(folder / "triples.csv", index=False)
    return SimpleNamespace(
        **{"size": size, "folder": folder, "parts": parts},
        **{"dump": folder / "dump.csv", "triples": folder / "triples.csv"},
        news=saved("news.jsonl", head("news/allsides-001.jsonl.gz", size) + EXAMPLES.read_text().splitlines()),
        few=saved("few.jsonl", head("news/allsides-001.jsonl.gz", size // 10)),
        sentences=saved("sentences.jsonl", head("mnli/dev_matched.jsonl.gz", size // 2)),
        claims=saved("claims.jsonl", (json.dumps({"premise": b, "hypothesis": a}) for a, b, _ in claims)),
    )


def main(data, small):
    for name in ("spacy", "transformers.models.auto.modeling_auto", "sentence_transformers", "pykeen.models"):
        with suppress(ImportError):
            import_module(name)
    with scratch_platform() as platform, suppress(ImportError):
        platform.entails("A, bought, B", "A, owns, B")
        platform.nli("A bought B.", "A owns B.")
        for model in (DEFAULT_NLI, CAREFUL_NLI):
            peers.loaded(model)
    print("| Feature | Articles | CLI, s | API, s | Peer, s | Peer / API |\n|---|---|---|---|---|---|")
    for size in (small, 10 * small):
        with scratch_platform() as cli, scratch_platform() as api, chdir(api.home):
            inputs = inputs_of(data, size, api.home)
            for platform in (cli, api):
                platform.start()
            for command, call, peer in FEATURES:
                words = [word.format_map(vars(inputs)) for word in command.split()]
                whole = cost_of([*KGP, "--home", cli.home, *words, "--json"]).seconds
                ours, compared = peers.timed(call)(api, inputs), " | "
                with suppress(ImportError):
                    compared = f"{(theirs := peer(api, inputs)):.2f} | {theirs / ours:.1f}x" if peer else compared
                print(f"| `{command}` | {size:,} | {whole:.1f} | {ours:.2f} | {compared} |", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve(), int(sys.argv[2]) if sys.argv[2:] else 60)
