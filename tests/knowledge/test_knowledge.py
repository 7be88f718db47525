"""Loading lexical knowledge, looking it up, and fetching it."""

import gzip
import http.server
import io
import threading
import zipfile

import pytest

from kgplatform import InputError, Progress
from kgplatform.loaders.resources import wordnet_folder

from ..conftest import invoke, shared_data

LMF = """<?xml version="1.0"?>
<!DOCTYPE LexicalResource SYSTEM "http://127.0.0.1:9/WN-LMF-relaxed-1.1.dtd">
<LexicalResource>
<Lexicon id="t" label="t" language="en" email="" license="" version="1">{}</Lexicon>
</LexicalResource>"""


def write_lmf(path, synsets):
    """`synsets` maps an id to its words and its hypernym. A word's senses come in this order."""
    parts = [
        f'<LexicalEntry id="e{id_}{i}"><Lemma writtenForm="{word}" partOfSpeech="n"/>'
        f'<Sense id="s{id_}{i}" synset="{id_}"/></LexicalEntry>'
        for id_, (words, _) in synsets.items()
        for i, word in enumerate(words.split(","))
    ]
    for id_, (_, parent) in synsets.items():
        above = f'<SynsetRelation relType="hypernym" target="{parent}"/>' if parent else ""
        parts.append(f'<Synset id="{id_}" ili="" partOfSpeech="n">{above}</Synset>')
    path.write_text(LMF.format("\n".join(parts)))
    return path


def write_animals(path):
    synsets = {"a": ("animal", ""), "m": ("mammal", "a"), "d": ("dog,hound", "m"), "c": ("cat", "m")}
    return write_lmf(path, synsets | {"p": ("poodle", "d"), "v": ("villain", "gone"), "x": ("hound", "v")})


def write_rows(path, *rows):
    path.write_text("".join(f"{row}\n" for row in ("head,relation,tail", *rows)))
    return path


def assertion(relation, start, end, weight=1.0):
    return f'/a/[/r/{relation}/,/c/{start}/,/c/{end}/]\t/r/{relation}\t/c/{start}\t/c/{end}\t{{"weight": {weight}}}\n'


def edges(platform):
    query = "MATCH (h)-[e:RELATED]->(t) RETURN h.text, e.relation, t.text, e.polarity, e.weight"
    return sorted(tuple(row.values()) for row in platform.query(query))


def found(platform, premise, hypothesis):
    [(_, rows)] = platform.look_up([(premise, hypothesis)])
    return {(row.relation, row.head, row.tail): row for row in rows}


def test_conceptnet_keeps_one_language_and_drops_senses(platform, tmp_path):
    lines = [
        assertion("IsA", "en/ice_cream/n/wn/food", "en/dessert/n", 2.0),
        assertion("IsA", "en/ice_cream", "en/dessert", 3.5),
        assertion("NotDesires", "en/cat", "en/bath"),
        assertion("Synonym", "fr/chat", "en/cat"),
        assertion("Synonym", "enm/hound", "en/dog"),
        assertion("EtymologicallyRelatedTo", "en/cat", "en/kitten"),
        assertion("Synonym", "en/cat/n", "en/cat/v"),
        assertion("IsA", "en/cat", "en/fish", -1),
        "cut off\n",
    ]
    (path := tmp_path / "assertions.csv.gz").write_bytes(gzip.compress("".join(lines).encode()))
    first, again = (invoke(platform.home, "ingest", "conceptnet", path, "--json").rows[0] for _ in "12")
    assert (first["read"], first["kept"], first["skipped"], first["added"], again["added"]) == (9, 3, 6, 2, 0)
    assert sorted(reason["count"] for reason in first["reasons"]) == [1, 1, 1, 1, 2]
    assert edges(platform) == [("cat", "NotDesires", "bath", "neg", 1.0), ("ice cream", "IsA", "dessert", "pos", 3.5)]


def test_ppdb_of_both_versions(platform, tmp_path):
    features = "PPDB2.0Score=4.5 -logp(e1|e2)=2.3 Exclusion=0.1"
    (path := tmp_path / "ppdb-2.0-s-all").write_text(
        f"[NN] ||| dog ||| poodle ||| {features} ||| 0-0 ||| ReverseEntailment\n"
        f"[JJ] ||| hot ||| cold ||| {features} ||| 0-0 ||| Exclusion\n"
        f"[NP] ||| the [NN,1] ||| a [NN,1] ||| {features} ||| 0-0 ||| Equivalence\n"
        "[NN] ||| efforts ||| initiative ||| Lex(e|f)=1 ||| 0-0\n"
    )
    assert platform.ingest_ppdb(path).skipped.counts == {"a rule with nonterminals": 1}
    assert edges(platform) == [
        ("efforts", "Paraphrase", "initiative", "pos", 1.0),
        ("hot", "DistinctFrom", "cold", "neg", 4.5),
        ("poodle", "Entails", "dog", "pos", 4.5),
    ]


@pytest.mark.parametrize("kind", ["conceptnet", "ppdb", "wordnet"])
def test_a_file_of_another_kind_is_refused(platform, tmp_path, kind):
    path = write_rows(tmp_path / "rows.csv", "a,IsA,b")
    assert "rows.csv" in invoke(platform.home, "ingest", kind, path, status=1).stderr


def test_own_rows_map_to_the_vocabulary_and_can_be_taken_back(platform, tmp_path):
    rows = write_rows(tmp_path / "a.csv", "Zorp,is a,Drug", "drug,hyponym,Blick_Two", "zorp,treats,flu", "x,,y")
    result = invoke(platform.home, "ingest", "knowledge", rows)
    assert "kept 3, skipped 1" in result.stdout
    assert "treats" in result.stderr
    assert [edge[:3] for edge in edges(platform)] == [
        ("blick two", "IsA", "drug"),
        ("zorp", "IsA", "drug"),
        ("zorp", "treats", "flu"),
    ]
    assert invoke(platform.home, "ingest", "knowledge", "--remove", rows, "--json").rows[0]["added"] == -3
    assert not list(platform.query("MATCH (c:Concept) RETURN c"))


def test_polarity_can_be_replaced(platform, tmp_path):
    rows, table = write_rows(tmp_path / "a.csv", "a1,RelatedTo,b1", "a1,IsA,c1"), tmp_path / "polarity.tsv"
    table.write_text("relation\tpolarity\nRelatedTo\tmaybe\n")
    with pytest.raises(InputError, match=r"polarity.tsv:2"):
        platform.ingest_knowledge(rows, polarity=table)
    table.write_text("relation\tpolarity\nrelated to\tneg\n")
    try:
        assert platform.ingest_knowledge(rows, polarity=table).kept == platform.ingest_knowledge(rows).kept == 1
        assert platform.status().polarity == [("", "RelatedTo", "neg")]
        assert "RelatedTo" in invoke(platform.home, "status").stdout
    finally:
        (platform.home / "runs" / "polarity.csv").unlink()
    assert edges(platform) == [("a1", "RelatedTo", "b1", "neg", 1.0)]


def test_isa_is_found_at_any_distance_within_one_sense(platform, tmp_path):
    report = platform.ingest_wordnet(write_animals(tmp_path / "animals.xml"))
    assert report.skipped.counts == {"a relation whose other end is in none of these files": 1}
    platform.ingest_knowledge(write_rows(tmp_path / "a.csv", "zorp,IsA,blick", "blick,Synonym,poodle"))
    row = found(platform, "No animals came.", "No poodles came.")["IsA", "poodle", "animal"]
    assert (row.steps, row.head_in, row.source) == (3, "hypothesis", "wordnet")
    assert found(platform, "Two zorps came.", "A mammal came.")["IsA", "zorp", "mammal"].steps == 4
    assert found(platform, "A dog came.", "A cat came.")["CoHyponym", "cat", "dog"].polarity == "neg"
    assert list(found(platform, "A hound came.", "A villain came.")) == [("IsA", "hound", "villain")]
    assert not found(platform, "A poodle came.", "A villain came.")


def test_the_public_samples_load(platform):
    assert platform.ingest_conceptnet(shared_data("conceptnet/assertions_sample.csv.gz")).read == 764
    assert platform.ingest_ppdb(shared_data("ppdb/rows_1.0.txt"), shared_data("ppdb/row_2.0.txt")).kept == 1
    platform.ingest_wordnet(shared_data("wordnet"))
    assert ("IsA", "rage", "emotion") in found(platform, "She felt rage.", "She felt an emotion.")


@pytest.mark.slow
def test_the_whole_of_wordnet_loads(platform):
    assert platform.ingest_wordnet(wordnet_folder(Progress()) / "data.noun").added > 500_000
    assert ("IsA", "goose", "animal") in found(platform, "Geese flew by.", "Animals flew by.")
    assert ("Antonym", "hot", "cold") in found(platform, "It is hot.", "It is cold.")


def test_the_pairs_of_the_papers_first_table_are_found(platform, tmp_path):
    rows = ["sugar,RelatedTo,cream", "sugar,AtLocation,coffee", "effort,Paraphrase,initiative", "tea,RelatedTo,cream"]
    platform.ingest_knowledge(write_rows(tmp_path / "a.csv", *rows))
    assert set(
        found(
            platform,
            "All the cups found contained sugar, which Mademoiselle Cynthia never took in her coffee.",
            "Mademoiselle Cynthia often took milk or cream in her coffee.",
        )
    ) == {("RelatedTo", "sugar", "cream"), ("AtLocation", "sugar", "coffee")}
    pair = "Lalley also is enthused about other bar efforts.", "Lalley is enthusiastic about the bar's initiative."
    assert "Paraphrase" in invoke(platform.home, "lookup", *pair).stdout


def test_the_current_entailment_edges_are_a_source(platform):
    platform.query(
        "CREATE (:Run {id: 'new', kind: 'graphs', method: 'm', current: true, settings: '{}', metrics: '{}'}) "
        "CREATE (p:Relation {id: 1, text: 'take over'}), (q:Relation {id: 2, text: 'own'}) "
        "CREATE (p)-[:ENTAILS {run: 'new', score: 0.9, reversed: false}]->(q) "
        "CREATE (q)-[:ENTAILS {run: 'old', score: 0.8, reversed: false}]->(p)",
        write=True,
    )
    [row] = found(platform, "Apple took over Beats.", "Apple owns Beats.").values()
    assert row[:6] == ("take over", "Entails", "own", "entails", "pos", 0.9)


@pytest.fixture
def mirror(tmp_path, monkeypatch):
    """A loopback server that breaks off its first answer."""
    monkeypatch.setenv("KGP_CACHE", str(tmp_path / "cache"))

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_HEAD(self, start=0):
            self.send_response(206 if start else 200)
            self.send_header("Content-Length", str(len(web.content) - start))
            self.send_header("ETag", str(hash(web.content)))
            self.end_headers()

        def do_GET(self):
            web.starts.append(start := int(self.headers["Range"][6:-1]))
            self.do_HEAD(start)
            self.wfile.write(web.content[start : 100 if len(web.starts) == 1 else None])

        def log_message(self, *_):
            pass

    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler) as web:
        web.starts = []
        web.fetch = lambda name, status=0: invoke(
            tmp_path, "fetch", name, "--mirror", f"http://127.0.0.1:{web.server_port}", "--json", status=status
        )
        threading.Thread(target=web.serve_forever, daemon=True).start()
        yield web
        web.shutdown()


@pytest.mark.parametrize(("later", "starts"), [(b"a" * 300, [0, 100]), (b"b" * 300, [0, 0])])
def test_a_fetch_resumes_unless_the_file_has_changed(mirror, tmp_path, later, starts):
    mirror.content = b"a" * 300
    assert "resume" in mirror.fetch("conceptnet", status=1).stderr
    mirror.content = later
    path = mirror.fetch("conceptnet").rows[0]["path"]
    assert "CC BY-SA" in mirror.fetch("conceptnet").stderr
    assert (mirror.starts, (tmp_path / path).read_bytes()) == (starts, later)
    listed = invoke(tmp_path, "fetch", "--json").rows
    assert all(row["terms"] for row in listed)
    assert [row["name"] for row in listed if row["path"]] == ["conceptnet"]


def test_an_archive_is_unpacked_into_its_own_folder_only(mirror, tmp_path):
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        for name in ("multinli_1.0_train.jsonl", "multinli_1.0_/../../up.jsonl", "README.txt"):
            archive.writestr(f"multinli_1.0/{name}", "{}")
    mirror.content, mirror.starts = content.getvalue(), [None]
    folder = tmp_path / mirror.fetch("mnli").rows[0]["path"]
    assert set(tmp_path.rglob("*.jsonl")) == {folder / "multinli_1.0_train.jsonl", folder / "up.jsonl"}
    assert "The names are" in mirror.fetch("nothing", status=1).stderr
