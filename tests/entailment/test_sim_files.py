"""The released graph format, and what an imported graph then answers."""

import pytest

from kgplatform import InputError, Reading
from kgplatform.loaders.files import Source
from kgplatform.loaders.sim import read_sim
from kgplatform.runtime.settings import DEFAULT_NLI

from ..conftest import invoke

MOVE, HOME = "(move.1,move.to.2)#person#location", "(home.of.1,home.of.2)#location#person"
VARIANTS = {
    "counts": f"types: person#location, num preds: 2\npredicate: {MOVE}\nnum neighbors: 1\n\nBInc sims\n{HOME} 0.41\n",
    "six": f"types: person#location, num preds: 2\npredicate: {MOVE}\nnum neighbors: 1\n\n"
    f"cos sims\n{HOME} 0.9\n\nWeed's PMI sim\n{HOME} 0.8\n\nBInc sims\n{HOME} 0.41\n",
    "2019": f"person#location  num preds: 2\npredicate: {MOVE}\nmax num neighbors: 2\n\n"
    f"rand walk 0 sims\n{MOVE} 1.0\n{HOME} 4.1E-1\n",
    "cnce": f"\ufeffperson#location  num preds: 2\r\npredicate: {MOVE}\r\nmax num neighbors: 1\r\n\r\n"
    f"contextualized sims\r\n{HOME}\t0.41\r\n",
    "global": f"person#location  type propagation num preds: 2\npredicate: {MOVE}\nnum max neighbors: 1\n\n"
    f"local sims\n{HOME} 0.2\n\nglobal sims\n{HOME} 0.41\n",
}
FIRMS = """types: organization#organization, num preds: 4
predicate: (zorp.1,zorp.2)#organization_1#organization_2
BInc sims
(own.1,own.2)#organization_2#organization_1 0.9
predicate: (buy.1,buy.2)#organization_1#organization_2
BInc sims
(sell.1,sell.2)#organization_1#organization_2 0.9
(acquire.1,acquire.2)#organization_1#organization_2 0.8
(possess.1,possess.2)#organization_1#organization_2 0.7
predicate: (acquire.1,acquire.2)#organization_2#organization_1
BInc sims
(buy.1,buy.2)#organization_2#organization_1 0.8
(possess.1,possess.2)#organization_2#organization_1 0.6
predicate: NEG__(buy.1,buy.2)#organization_1#organization_2
BInc sims
(buy.1,buy.2)#organization_1#organization_2 0.9
"""


def edges_of(platform):
    rows = platform.query("MATCH (p)-[e:ENTAILS]->(q) RETURN p.text, q.text, e.reversed, round(e.score, 4)")
    return sorted(tuple(row.values()) for row in rows)


def ingest(platform, tmp_path, text, *options, name="a_sim.txt"):
    (tmp_path / name).write_text(text, newline="")
    return invoke(platform.home, "ingest", "graph", tmp_path / name, *options, "--json").rows[0]


@pytest.mark.parametrize("variant", VARIANTS)
def test_every_variant_gives_the_same_edge(platform, tmp_path, variant):
    assert ingest(platform, tmp_path, VARIANTS[variant])["skipped"] == 0
    assert edges_of(platform) == [("move to", "be home of", True, 0.41)]


def test_a_section_can_be_chosen(platform, tmp_path):
    ingest(platform, tmp_path, VARIANTS["six"], "--section", "cos sims")
    assert edges_of(platform)[0][3] == 0.9
    with pytest.raises(InputError, match="has the sections cos sims"):
        platform.ingest_graph(tmp_path / "a_sim.txt", section="Lin sims")


def test_what_is_malformed_is_counted_with_its_line(tmp_path, lexicon):
    bad = [f"{HOME} NaN", "(broken#person#location 0.5", "(eat.1,eat.2)#person#food 0.5", "no score"]
    (tmp_path / "a.txt").write_text(VARIANTS["counts"] + "\n".join(bad))
    source = Source(tmp_path / "a.txt", "a.txt", Reading())
    assert read_sim(source, lexicon).sections["binc sims"].score.tolist() == pytest.approx([0.41])
    assert sorted(place for places in source.skipped.places.values() for place in places) == sorted(
        f"a.txt:{line}" for line in (7, 8, 9, 10)
    )


def test_imports_add_up_by_type_pair_and_a_repeat_changes_nothing(platform, tmp_path):
    ingest(platform, tmp_path, VARIANTS["global"], name="b_gsim.txt")
    ingest(platform, tmp_path, FIRMS)
    both, runs = edges_of(platform), platform.query("MATCH (r:Run) RETURN r.id ORDER BY r.id")
    assert {("move to", "be home of", True, 0.41), ("zorp", "own", True, 0.9), ("acquire", "buy", False, 0.8)} < {*both}
    assert not [edge for edge in both if edge[0] == "not buy"]
    ingest(platform, tmp_path, FIRMS)
    assert (edges_of(platform), platform.query("MATCH (r:Run) RETURN r.id ORDER BY r.id")) == (both, runs)
    ingest(platform, tmp_path, VARIANTS["counts"].replace("0.41", "0.5"))
    assert {*edges_of(platform)} ^ {*both} == {("move to", "be home of", True, score) for score in (0.41, 0.5)}
    (tmp_path / "empty_sim.txt").touch()
    assert "No graph" in invoke(platform.home, "ingest", "graph", tmp_path / "empty_sim.txt", status=1).stderr
    (tmp_path / "t.csv").write_text("subject,relation,object\na,b,c\n")
    platform.ingest_triples(tmp_path / "t.csv")
    platform.remove(str(tmp_path / "t.csv"))
    assert (len(edges_of(platform)), platform.status().stale) == (len(both), [])


@pytest.mark.parametrize("scores", ["stored", "local", "global"])
def test_an_exported_graph_reads_back(platform, tmp_path, scores):
    ingest(platform, tmp_path, VARIANTS["global"], name="b_gsim.txt")
    ingest(platform, tmp_path, FIRMS)
    before = edges_of(platform)
    [row] = invoke(platform.home, "export", "sim", tmp_path / "out", "--scores", scores, "--json").rows
    assert len(row["files"]) == 2
    platform.query("MATCH (n) WHERE NOT n:Store DETACH DELETE n", write=True)
    assert platform.ingest_graph(tmp_path / "out").skipped.total() == 0
    assert edges_of(platform) == [(*e[:3], 0.2) if (e[3], scores) == (0.41, "local") else e for e in before]


def test_the_graph_decides_what_the_model_cannot_know_and_yields_to_a_contradiction(platform, tmp_path):
    ingest(platform, tmp_path, FIRMS)
    pairs = [
        ("Acme, zorp, Zeta", "Zeta, owns, Acme"),
        ("Acme, zorps up, Zeta", "Zeta, owns, Acme"),
        ("Acme, zorp, Zeta", "Acme, owns, Zeta"),
        ("Acme, zorp, Zeta", "Nest, owns, Google"),
        ("Acme, bought, Zeta", "Acme, sold, Zeta"),
    ]
    edge, near, *rest = platform.entails_pairs(pairs, nli=DEFAULT_NLI)
    assert (edge.decided_by, edge.graph, edge.score) == ("graph", pytest.approx(0.9), pytest.approx(0.9))
    assert (near.decided_by, near.through) == ("nearest", "zorp -> own")
    assert max(row.score for row in rest[1:]) < 0.2 and rest[0].decided_by == "nli"
    assert platform.entails(*pairs[0], nli=DEFAULT_NLI, graph=False).score < 0.5


def test_a_reversed_edge_swaps_an_answers_arguments(platform, tmp_path):
    (tmp_path / "t.csv").write_text(
        "subject,relation,object,subject_type,object_type\nZeta,zorp,Acme" + ",organization" * 2
    )
    platform.ingest_triples(tmp_path / "t.csv")
    ingest(platform, tmp_path, FIRMS)
    assert [row[:4] for row in platform.ask("?", "own", "Zeta", nli=None).rows] == [("Acme", "own", "Zeta", "entailed")]


def test_show_draws_paraphrases_and_what_follows(platform, tmp_path):
    assert "graphs build" in invoke(platform.home, "graphs", "show", "buy", status=1).stderr
    ingest(platform, tmp_path, FIRMS)
    rows = invoke(platform.home, "graphs", "show", "acquired", "--json").rows
    assert [(row["direction"], row["relation"]) for row in rows] == [
        ("paraphrase", "buy"),
        ("entails", "sell"),
        ("entails", "possess"),
    ]
    assert "Y zorp X  0.900" in invoke(platform.home, "graphs", "show", "own").stdout
    assert "acquire" in invoke(platform.home, "graphs", "show", "aquire").stderr
    assert "organization organization" in invoke(platform.home, "graphs", "show", "buy", "--types", "a", "b").stderr
