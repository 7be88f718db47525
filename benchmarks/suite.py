"""Every feature through the CLI and the Python API, at a small size and at ten times that, beside its peer.

    python benchmarks/suite.py DATA [ARTICLES]

DATA holds `news/allsides-001.jsonl.gz`, `carb/`, `conceptnet/`, `levy_holt/`, `mnli/` and `ppdb/`. The small size is
ARTICLES (60), and the other inputs are multiples of it. The README's made-up news is added, for enough to learn from.

The CLI and the API each have a home with a running server. A peer uses the CLI's, before the command, so that it meets
a server as warm as the API does. CLI times are whole commands; the API and the peers share one process, with its
imports done and the NLI models loaded.
A peer that is not installed (`pip install sentence-transformers pykeen`) is left out.
"""

import json
import shutil
import sys
import warnings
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
from public_knowledge import ppdb_rule, write_conceptnet
from xopen import xopen

from kgplatform.runtime.errors import KgpWarning
from kgplatform.runtime.settings import CAREFUL_NLI, DEFAULT_NLI

EXAMPLES = Path(__file__).resolve().parent.parent / "examples" / "news.jsonl"


class Feature(NamedTuple):
    command: str  # in which {name} is one of the inputs
    call: Callable
    peer: Callable | None = None
    cold: bool = False  # whether the cached vectors are deleted first, since the peer has to encode


def trains(model, *flags, **settings):
    words = f"train {model}" if model in ("conve", "tucker") else f"train links --model {model}"
    return " ".join([words, *flags]), lambda p, i: p.train_links(model, **settings)


FEATURES = [
    Feature("extract {few}", lambda p, i: list(p.extract(i.few)), lambda p, i: peers.spacy_pipe(p, i.few)),
    Feature("ingest text {news}", lambda p, i: p.ingest_text(i.news), lambda p, i: peers.spacy_pipe(p, i.news)),
    Feature(*trains("conve", "--epochs 1", epochs=1), peers.pykeen("ConvE")),
    Feature(*trains("tucker", "--epochs 1", epochs=1), peers.pykeen("TuckER")),
    Feature(
        *trains("cooce", "--fine-tune --epochs 1 --set tuned_layers=0", fine_tune=True, epochs=1, tuned_layers=0),
        peers.plain_fine_tuning,
    ),
    Feature(*trains("cooce")),
    Feature(*trains("default")),
    Feature("eval links", lambda p, i: p.evaluate_links()),
    Feature("eval extraction {gold}", lambda p, i: p.evaluate_extraction(i.gold)),
    Feature(
        "graphs build --local --nli-budget 0",
        lambda p, i: p.build_graphs(scope="local", nli_budget=0),
        peers.plain_aug_mc,
        cold=True,
    ),
    Feature("export sim cli --scores local", lambda p, i: p.export_sim("api", scores="local")),
    Feature("ingest graph cli", lambda p, i: p.ingest_graph("api")),
    Feature(
        "graphs build --method conve-aug-mc --nli-budget 0",
        lambda p, i: p.build_graphs(method="conve-aug-mc", nli_budget=0),
    ),
    Feature("graphs build --nli-budget {size}", lambda p, i: p.build_graphs(nli_budget=i.size)),
    Feature("graphs show acquire", lambda p, i: p.show_graph("acquire")),
    Feature("predict", lambda p, i: p.predict()),
    Feature("ask Obama meet ?", lambda p, i: p.ask("Obama", "meet", "?")),
    Feature("entails --pairs {claims}", lambda p, i: p.entails_pairs(i.claims), peers.cross_encoder_on_triples),
    Feature("eval entailment {levy}", lambda p, i: p.evaluate_entailment(i.levy)),
    Feature("ingest conceptnet {dump}", lambda p, i: p.ingest_conceptnet(i.dump), peers.merge_conceptnet),
    Feature("ingest ppdb {rules}", lambda p, i: p.ingest_ppdb(i.rules)),
    Feature("ingest wordnet {wordnet}", lambda p, i: p.ingest_wordnet(i.wordnet)),
    Feature("ingest knowledge {table}", lambda p, i: p.ingest_knowledge(i.table)),
    Feature("lookup --pairs {sentences}", lambda p, i: list(p.look_up(p.read_pairs(i.sentences)))),
    Feature(
        "train knowledge --method transe --set sample={rows}",
        lambda p, i: p.train_knowledge(method="transe", sample=i.rows),
        peers.pykeen_transe,
    ),
    Feature("train knowledge --set sample={rows}", lambda p, i: p.train_knowledge(sample=i.rows)),
    Feature("train nli --set examples={size}", lambda p, i: p.train_nli(examples=i.size)),
    Feature("nli --pairs {sentences}", lambda p, i: list(p.nli_pairs(p.read_pairs(i.sentences))), peers.cross_encoder),
    Feature("eval nli {sentences}", lambda p, i: p.evaluate_nli(i.sentences), peers.cross_encoder),
    Feature("status", lambda p, i: p.status()),
    Feature("query entities", lambda p, i: p.query("entities")),
    Feature("export facts cli.parquet", lambda p, i: p.export("facts", "api.parquet"), peers.driver_and_pandas),
    Feature("export graphml cli.graphml", lambda p, i: p.export_graphml("api.graphml"), peers.driver_and_networkx),
    Feature("ingest triples {triples}", lambda p, i: p.ingest_triples(i.triples), peers.merge_recipe),
    Feature("predict --touched", lambda p, i: p.predict(touched=True)),
    Feature("remove {triples}", lambda p, i: p.remove(str(i.triples))),
    Feature("db compact", lambda p, i: p.compact()),
    Feature("db backup cli.zip", lambda p, i: p.backup("api.zip")),
    Feature("db restore cli.zip --replace", lambda p, i: p.restore("api.zip", replace=True)),
]


def wordnet_of(words):
    """WN-LMF, with a synset for each word, and ten hyponyms for each synset."""
    yield '<LexicalResource><Lexicon id="w" label="w" language="en" email="w" license="w" version="1">'
    for i, word in enumerate(words):
        lemma, sense = f'<Lemma partOfSpeech="n" writtenForm="{word}"/>', f'<Sense id="s{i}" synset="y{i}"/>'
        yield f'<LexicalEntry id="e{i}">{lemma}{sense}</LexicalEntry>'
    for i in range(len(words)):
        above = f'<SynsetRelation relType="hypernym" target="y{i // 10}"/>' * bool(i)
        yield f'<Synset id="y{i}" ili="" partOfSpeech="n">{above}</Synset>'
    yield "</Lexicon></LexicalResource>"


def inputs_of(data, size, folder):
    def head(name, count):
        with xopen(data / name) as lines:
            return [line.rstrip("\n") for line in islice(lines, count)]

    def saved(name, lines):
        (folder / name).write_text("".join(f"{line}\n" for line in lines))
        return folder / name

    levy = head("levy_holt/dev_s.txt", size // 3)
    claims = (line.split("\t") for line in levy)
    knowledge = [line.split("\t")[:3] for line in head("conceptnet/english_398k.tsv.gz", 110 * size)]
    write_conceptnet([(relation, start, end) for start, relation, end in knowledge[10 * size :]], folder / "dump.csv")
    pairs = [line.split() for line in head("ppdb/lexical_pairs_210k.tsv.gz", 100 * size)]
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
        **{"size": size, "rows": 10 * size, "folder": folder, "parts": parts},
        **{"dump": folder / "dump.csv", "triples": folder / "triples.csv"},
        news=saved("news.jsonl", head("news/allsides-001.jsonl.gz", size) + EXAMPLES.read_text().splitlines()),
        few=saved("few.jsonl", head("news/allsides-001.jsonl.gz", size // 10)),
        sentences=saved("sentences.jsonl", head("mnli/dev_matched.jsonl.gz", size // 2)),
        claims=saved("claims.jsonl", (json.dumps({"premise": b, "hypothesis": a}) for a, b, _ in claims)),
        levy=saved("levy.txt", levy),
        gold=saved("gold.tsv", head("carb/dev_gold.tsv", 4 * size)),
        rules=saved("ppdb.txt", (ppdb_rule(pair) for pair in pairs if len(pair) == 2)),
        table=saved("table.tsv", map("\t".join, [("head", "relation", "tail"), *knowledge[: 10 * size]])),
        wordnet=saved("wordnet.xml", wordnet_of(sorted({pair[0] for pair in pairs if pair[0].isalpha()}))),
    )


def main(data, small):
    warnings.simplefilter("ignore", KgpWarning)
    for name in ("spacy", "transformers.models.auto.modeling_auto", "sentence_transformers", "pykeen.pipeline"):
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
            for command, call, peer, cold in FEATURES:
                for platform in (cli, api) if cold else ():
                    shutil.rmtree(platform.home / "cache")
                ours, compared = peers.timed(call)(api, inputs), " | "
                with suppress(ImportError):
                    compared = f"{(theirs := peer(cli, inputs)):.2f} | {theirs / ours:.1f}x" if peer else compared
                words = [word.format_map(vars(inputs)) for word in command.split()]
                whole = cost_of([*KGP, "--home", cli.home, *words, "--json"]).seconds
                print(f"| `{command}` | {size:,} | {whole:.1f} | {ours:.2f} | {compared} |", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve(), int(sys.argv[2]) if sys.argv[2:] else 60)
