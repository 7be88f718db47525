"""The main job, end to end. Tests that change the built home put it back."""

import re

import pytest

from kgplatform.entailment.settings import GRAPH_METHODS, PAPER_METHODS
from kgplatform.language.relation import may_lead_to, parse_relation
from kgplatform.store import entailments
from kgplatform.store.runs import current_run

from .conftest import ROOT, facts_of, graph_of, invoke, write_records
from .news import SINGLE

PREDICTED = "MATCH (s)-[p:PREDICTED]->(o) RETURN s.name AS subject, p.relation AS relation, o.name AS object"


def predicted(platform):
    return {tuple(row.values()) for row in platform.query(PREDICTED)}


def answers(platform, *question):
    return {(row.subject, row.object, row.kind) for row in platform.ask(*question).rows}


def test_acquire_entails_buy_and_not_sell(built):
    rows = built.query(
        "MATCH (:Relation {text: 'acquire'})-[e:ENTAILS]->(q), (:Run {id: e.run, current: true}) "
        "RETURN q.text AS text, e.reversed AS reversed ORDER BY e.score DESC"
    )
    assert {"text": "buy", "reversed": False} in rows[:3]
    assert {"text": "sell", "reversed": False} not in rows
    assert {"text": "buy", "reversed": True} not in rows


def test_an_entailed_answer_comes_with_its_sentence(built):
    [row] = invoke(built.home, "ask", "Quillon", "buy", "?", "--json").rows
    assert row.pop("score") > 0.7
    assert row == {
        **{"subject": "Quillon Corp", "relation": "buy", "object": "Marlow Foods Inc", "kind": "entailed"},
        **{"evidence": SINGLE["done"], "date": "1987-03-02", "document": "done", "stated": "acquire"},
        **{"date_precision": None, "page": None, "answer": "Marlow Foods Inc", "ended": False, "span": [40, 56]},
        **{"knowledge": [], "via": []},
    }


@pytest.mark.parametrize("relation", ["buy", "own", "purchased"])
def test_an_agreement_a_stake_and_a_sale_are_no_purchase(built, relation):
    [(buyer, target, kind)] = answers(built, "?", relation, "Marlow Foods")
    assert (buyer, target, kind != "stated") == ("Quillon Corp", "Marlow Foods Inc", True)


def test_questions_in_other_forms(built):
    stated = {("Quillon Corp", "Marlow Foods Inc", "stated")}
    assert answers(built, "Marlow Foods", "was acquired by", "?") == stated
    assert answers(built, "quillon corp.", "acquired", "Marlow Foods") == stated
    assert answers(built, "Marlow Foods", "acquire", "?") == set()
    assert built.ask("Marlow Foods", "?", "Vantor").rows[0][:4] == (
        "Vantor Corp",
        "agree to acquire",
        "Marlow Foods Inc",
        "stated",
    )


def test_unknown_names_get_near_matches(built):
    for question, near in ((("Quilon", "buy", "?"), "Quillon Corp"), (("Marlow Foods", "aquire", "?"), "acquire")):
        result = invoke(built.home, "ask", *question, "--json")
        assert (result.rows, near in result.stderr) == ([], True)
    invoke(built.home, "ask", "?", "?", "?", status=2)


def test_no_edge_breaks_the_rule_on_markers(built):
    rows = built.query("MATCH (p)-[:ENTAILS]->(q) RETURN p.text AS p, q.text AS q")
    assert rows
    assert all(may_lead_to(parse_relation(row["p"]), parse_relation(row["q"])) for row in rows)
    planned = {(subject, object_) for subject, relation, object_ in facts_of(built) if relation.startswith("agree")}
    assert predicted(built)
    assert not planned & {(subject, object_) for subject, _, object_ in predicted(built)}


def test_predictions_are_new_links_with_evidence_and_facts_have_scores(built):
    assert not predicted(built) & facts_of(built)
    assert ("Quillon Corp", "Marlow Foods Inc") in {(subject, object_) for subject, _, object_ in predicted(built)}
    [row] = built.query(
        "MATCH ()-[p:PREDICTED]->() MATCH (s:Sentence {id: p.sentence}) "
        "RETURN min(p.score) > 0 AND max(p.score) < 1 AND min(p.evidence = s.text) AS sound"
    )
    assert row["sound"]
    [row] = built.query("MATCH ()-[f:FACT {relation: 'sue'}]->() MATCH (:Run {id: f.run}) RETURN avg(f.score) AS score")
    assert 0.5 < row["score"] <= 1


def test_building_again_changes_nothing(built):
    count = "RETURN COUNT { () } AS nodes, COUNT { ()-->() } AS edges"
    before = built.query(count), graph_of(built)
    result = invoke(built.home, "build", built.news)
    assert (built.query(count), graph_of(built)) == before
    assert "Some entailments" in result.stdout
    assert built.status().stale == []


def test_the_models_beat_frequency(built):
    rows = {row["model"]: row for row in invoke(built.home, "eval", "links", "--json").rows}
    assert list(rows) == ["frequency", "cooce", "default"]
    assert rows["frequency"]["map_novel"] + 0.2 < min(rows["cooce"]["map_novel"], rows["default"]["map_novel"])
    assert all(row["map_interval"][0] <= row["map"] <= row["map_interval"][1] for row in rows.values())


def test_each_relation_has_its_scores_and_one_can_be_asked_for(built):
    rows = [row for row in built.evaluate_links().relations if row.model == "default"]
    assert len(rows) > 3 and all(0 < row.mrr <= 1 and row.pairs for row in rows)
    [*_, default] = invoke(built.home, "eval", "links", "--relation", "sued", "--json").rows
    assert [row["relation"] for row in default["relations"]] == ["sue"]
    assert "cannot be tested" in invoke(built.home, "eval", "links", "--relation", "juggle", status=1).stderr


def test_an_evaluation_and_a_trial_graph_change_no_answer(built):
    def state():
        return built.ask("?", "buy", "Marlow Foods").rows, [run for run in built.status().runs if run.method != "binc"]

    before = state()
    invoke(built.home, "eval", "links", "--epochs", 1)
    assert "graphs use binc" in invoke(built.home, "graphs", "build", "--method", "binc", "--nli-budget", 0).stderr
    try:
        assert (state(), built.status().graph) == (before, "cooce-aug-mc")
        invoke(built.home, "graphs", "use", "binc")
        assert set(built.frame("entailments")["method"]) == {built.status().graph} == {"binc"}
        assert "--method lin" in invoke(built.home, "graphs", "use", "lin", status=1).stderr
    finally:
        built.query("MATCH (r:Run {method: 'binc'}) SET r.current = null, r.in_use = null", write=True)


@pytest.mark.slow
def test_build_keeps_the_settings_that_were_chosen(built):
    def settings(kind, method=None):
        return current_run(built._context.store, kind, method).settings

    try:
        invoke(built.home, "train", "links", "--seed", 5, "--epochs", 1)
        built.build_graphs(nli_budget=0)
        built.predict(beta=0.25, check=False)
        built.build(built.news)
        assert [settings("links", model)["seed"] for model in ("cooce", "default")] == [5, 5]
        assert (settings("graphs")["nli_budget"], settings("predict")["beta"]) == (0, 0.25)
        built.build(built.news, epochs=2)
        assert [settings("links", "cooce")[name] for name in ("seed", "epochs", "max_mentions")] == [5, 2, 400_000]
    finally:
        built.query("MATCH (r:Run) SET r.current = null", write=True)
        built.build(built.news, preset="cpu")


def test_a_graph_is_up_to_date_only_with_the_models_that_judged_it(built):
    first = built.build_graphs().id
    assert built.build_graphs().id == first
    built.query("MATCH (r:Run {id: $id}) REMOVE r.models", {"id": first}, write=True)
    assert built.build_graphs().id != first
    built.predict()


def test_training_counts_the_mentions_that_it_leaves_out(built):
    metrics = current_run(built._context.store, "links", "default").metrics
    counted = {name: count for name, count in metrics.items() if name.startswith(("left_out", "training"))}
    assert sum(counted.values()) == len(built.frame("mentions"))
    assert counted["left_out_for_dev_and_test"] > counted["left_out_over_max_mentions"] == 0


def test_match_limits_what_is_augmented(built):
    hypotheses = "MATCH (:Relation {text: 'sue'})-[:ENTAILS]->(q) RETURN collect(DISTINCT q.text) AS texts"
    try:
        built.build_graphs(
            scope="local", nli_budget=0, threshold=0.0, match="MATCH (a)-[:FACT {relation: 'sell'}]->(b) RETURN a, b"
        )
        assert set(built.query(hypotheses)[0]["texts"]) == {"accuse", "criticize"}
        built.build_graphs(scope="local", nli_budget=0, threshold=0.0)
        assert "buy" in built.query(hypotheses)[0]["texts"]
        assert "would change" in invoke(built.home, "graphs", "build", "--match", "MATCH (n) DELETE n", status=1).stderr
        assert "two entities" in invoke(built.home, "graphs", "build", "--match", "RETURN 1", status=1).stderr
    finally:
        built.build_graphs()
        built.predict()


def test_an_interrupted_write_back_leaves_the_old_run_current(built, monkeypatch):
    write, before = entailments.write_entailments, built.status().counts

    def write_then_stop(*arguments):
        write(*arguments)
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(entailments, "write_entailments", write_then_stop)
        built.build_graphs(nli_budget=0)
    assert (built.status().counts, built.status().unfinished) == (before, ["graphs cooce-aug-mc"])
    assert ("Pemberly Corp", "Marlow Foods Inc", "entailed") not in answers(built, "?", "buy", "Marlow Foods")
    built.build_graphs()
    assert built.query("MATCH ()-[e:ENTAILS]->() RETURN count(e) AS n") == [{"n": before["entailments"]}]
    assert built.status().unfinished == []


def test_a_model_trains_from_parquet_with_no_database_and_loads_back(built, tmp_path):
    built.export_mentions(tmp_path / "mentions.parquet")
    apart = invoke(
        tmp_path / "gpu",
        "train",
        "links",
        "--preset",
        "cpu",
        "--data",
        tmp_path / "mentions.parquet",
        "--output",
        tmp_path / "out",
        "--json",
    )
    assert not (tmp_path / "gpu" / "neo4j").exists()
    here = {run.id: run.metrics["dev_map_novel"] for run in built.status().runs if run.kind == "links"}
    assert {row["run"]: row["dev_map_novel"] for row in apart.rows} == pytest.approx(here, abs=0.03)
    invoke(built.home, "train", "links", "--load", tmp_path / "out")
    assert built.status().stale == []


def test_new_documents_are_scored_without_training_and_leave_with_their_predictions(built, tmp_path):
    before = predicted(built)
    built.ingest_text(
        write_records(tmp_path / "new.jsonl", [{"id": "new", "text": "Northwind Corp acquired Southgate Corp."}])
    )
    assert set(built.status().stale) == {"links cooce", "links default", "graphs cooce-aug-mc", "predict mixture"}
    built.predict(match="RETURN 'Northwind Corp', 'Southgate Corp'")
    added = predicted(built) - before
    assert ("Northwind Corp", "buy", "Southgate Corp") in added
    assert before <= predicted(built)
    assert all({subject, object_} == {"Northwind Corp", "Southgate Corp"} for subject, _, object_ in added)
    built.remove("new")
    assert predicted(built) == before
    built.build(built.news, preset="cpu")
    assert built.status().stale == []


def test_touched_pairs_are_brought_up_to_date_and_no_others(built, tmp_path):
    before = predicted(built)
    path = write_records(tmp_path / "new.jsonl", [{"id": "new", "text": "Northwind Corp acquired Southgate Corp."}])
    for _ in range(2):  # the second time, the mentions end as they were, but their links have gone
        built.ingest_text(path)
        [row] = invoke(built.home, "predict", "--touched", "--json").rows
        assert row["pairs"] == 1
        assert before < predicted(built) and ("Northwind Corp", "buy", "Southgate Corp") in predicted(built)
        assert "up to date" in invoke(built.home, "predict", "--touched").stderr
        assert {"links default", "graphs cooce-aug-mc"} <= set(built.status().stale)
        built.remove("new")
    planned = {"id": "new", "text": "Quillon Corp agreed to sell Marlow Foods Inc."}
    built.ingest_text(write_records(path, [planned]))
    built.predict(touched=True)
    assert predicted(built) == {link for link in before if set(link[::2]) != {"Quillon Corp", "Marlow Foods Inc"}}
    assert "Give one" in invoke(built.home, "predict", "--touched", "--match", "RETURN 1, 2", status=1).stderr
    built.remove("new")
    built.build(built.news, preset="cpu")
    assert predicted(built) == before


@pytest.mark.slow
def test_the_whole_table(built):
    result = invoke(built.home, "eval", "links", "--all", "--json")
    assert [row["model"] for row in result.rows] == [
        *("frequency", "count-chain", "conve", "tucker", "cooce-mc", "cooce-aug-mc", "cooce"),
        *("cooce+cooce-mc", "cooce+cooce-aug-mc", "cooce-no-order", "cooce-frozen", "default"),
    ]
    rows = {row["model"]: row for row in result.rows}
    assert rows["cooce-no-order"]["map"] < rows["cooce"]["map"]
    assert "Calibration" in invoke(built.home, "eval", "links", "--all").stdout


def test_every_method_links_the_relations_that_share_pairs(built, tmp_path, few_rule_words):
    strongest = (
        "MATCH (:Relation {text: 'sue'})-[e:ENTAILS {method: $method}]->(q) "
        "RETURN q.text AS text, e {.*} AS edge ORDER BY e.score DESC"
    )
    (tmp_path / "a.csv").write_text(
        'premise,hypothesis,label\n"A, sued, B","A, accused, B",yes\n"A, sued, B","A, bought, B",no\n'
    )
    guessing = ("conve-aug-mc", "tucker-aug-mc")  # a subject has under 50 objects here, so they add every link
    try:
        for method in GRAPH_METHODS:
            invoke(built.home, "graphs", "build", "--method", method, "--nli-budget", 0)
            row, *rest = built.query(strongest, {"method": method})
            assert "accuse" in [edge["text"] for edge in (row, *rest)], method
            assert row["text"] in ("accuse", "criticize") or method in guessing, method
            assert row["edge"]["score"] == row["edge"]["global"] and row["edge"]["local"] > 0
        built.build_graphs(method="binc", scope="local", nli_budget=0, threshold=0.99)
        assert built.query("MATCH ()-[e:ENTAILS {method: 'binc'}]->() WHERE e.score < 0.99 RETURN e") == []
        [report] = built.evaluate_entailment(tmp_path / "a.csv", everything=True, graphs_only=True)
        found = {(row.system, row.scores): row.average_precision for row in report.rows if row.step == "alone"}
        rows = {(method, scope) for method in PAPER_METHODS for scope in ("local", "global")}
        assert rows <= found.keys()
        assert all(found[row] == 1 for row in rows if row[0] not in guessing)
    finally:
        built.query("MATCH (r:Run {kind: 'graphs'}) SET r.current = null", write=True)
        built.build(built.news, preset="cpu")


@pytest.mark.parametrize(
    "text", ["Acme Corp acquired Zeta Inc. Ana Lind lives in Oslo. Ford sold Jaguar.", "Hello there."]
)
def test_a_corpus_too_small_to_learn_from_still_loads(platform, tmp_path, text):
    (tmp_path / "a.txt").write_text(text)
    assert "Nothing was trained. The corpus is too small" in invoke(platform.home, "build", tmp_path / "a.txt").stdout
    assert platform.status().unfinished == []
    found = [
        (row.object, row.kind) for relation in ("acquire", "buy") for row in platform.ask("Acme", relation, "?").rows
    ]
    assert found == ([("Zeta Inc", "stated"), ("Zeta Inc", "entailed")] if "Acme" in text else [])
    assert "kgp train links" in invoke(platform.home, "predict", status=1).stderr


def test_every_query_of_the_cookbook_finds_something(built):
    queries = re.findall(r"```cypher\n(.*?)```", (ROOT / "docs" / "graph.md").read_text(), re.DOTALL)
    assert len(queries) >= 4
    assert all(built.query(query, {"name": "Quillon Corp"}) for query in queries)
