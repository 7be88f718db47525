import numpy as np
import pytest

from kgplatform.answers.pairing import Paired
from kgplatform.answers.relations import usual_types
from kgplatform.models.answers.yields import worth_asking

from ..conftest import invoke
from .conftest import MORE

UNIT = "is a subsidiary of"
LINKS = "MATCH (a)-[p:PREDICTED {relation: $relation}]->(b) RETURN a.name, b.name, p.evidence, p.probability"


def pairs(platform, relation="be subsidiary of"):
    return {(row["a.name"], row["b.name"]) for row in platform.query(LINKS, {"relation": relation})}


def test_a_whole_relation(platform, monkeypatch):
    platform.ingest_text([{"id": id_, "text": MORE[id_]} for id_ in ("aster", "fjell", "kestrel", "fine")])
    both = {("Aster Gears", "Norrland Power"), ("Fjell Storage", "Tern Energy")}
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr("kgplatform.store.edges.write_predictions", lambda *_: (_ for _ in ()).throw(KeyboardInterrupt))
        platform.predict(relation=UNIT)
    [row] = invoke(platform.home, "predict", "--relation", UNIT, "--json").rows
    assert (pairs(platform), row["read"]) == (both, 0)
    listed = {(row.subject, row.object): row.kind for row in platform.ask("?", UNIT, "?").rows}
    assert listed == dict(zip(sorted(both), ["stated", "predicted"], strict=True))
    assert {row["document"] for row in platform.query("predicted_relation", {"relation": UNIT})} == {"aster", "fjell"}
    frame = platform.frame("predictions")
    assert (set(frame["evidence"]), frame["confidence"].min() > 0.5) == ({MORE["aster"], MORE["fjell"]}, True)

    platform.predict(relation="was fined by", subject_type="organization")
    assert (pairs(platform, "fine"), pairs(platform)) == ({("Northern Millers Authority", "Orrin Home")}, both)
    platform.ingest_text([{"id": "new", "text": "Solvik Marine is owned by Tern Energy."}])
    platform.remove("aster")
    assert platform.predict(relation=UNIT).metrics["read"] == 2
    assert pairs(platform) == {("Fjell Storage", "Tern Energy"), ("Solvik Marine", "Tern Energy")}
    assert platform.predict(relation="is part of", match="RETURN 'Tern Energy', 'Fjell Storage'").metrics["links"] == 1
    assert (
        "No entity has the type"
        in invoke(platform.home, "predict", "--relation", UNIT, "--object-type", "firm", status=1).stderr
    )
    assert "does not go with" in invoke(platform.home, "predict", "--relation", UNIT, "--beta", 0.1, status=2).stderr


def test_reading_follows_what_gave_answers_and_then_stops():
    types = ["person", "place"] * 500
    cues, outcomes = np.random.default_rng(0).random((1000, 2)), np.full(1000, np.nan)
    while len(chosen := worth_asking(cues, types, outcomes, 0.15, 16)):
        outcomes[chosen] = chosen % 2
    assert (np.nansum(outcomes), (outcomes == 0).sum() < 50) == (500, True)


def test_a_table_keeps_the_kinds_of_object_that_its_relation_mostly_takes():
    def found(type_, expected, count):
        return [(type_, Paired(0, 0, [], 1.0, None, expected))] * count

    places = found("location", 0.75, 10) + found("thing", 0, 1)  # a weight of 8, so a kind needs 1.6
    assert usual_types(places + found("time", 0.05, 15)) == {"location", "thing"}
    assert usual_types(places + found("time", 0.05, 17)) == {"location", "thing", "time"}
    assert usual_types(found("organization", 0.9, 20) + found("person", 0.9, 1)) == {"organization", "person"}
