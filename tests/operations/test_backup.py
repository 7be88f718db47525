"""Backups, and the home that the first release wrote (`stored/format-1.zip`)."""

import json
import shutil
import sys
import zipfile
from compression import zstd
from unittest.mock import patch

import pytest
import torch

from kgplatform import DownloadError, Platform
from kgplatform.models.pretrained import load_pretrained
from kgplatform.models.training.trainer import Trainer
from kgplatform.runtime.settings import DEFAULT_NLI
from kgplatform.store.documents import rewrite_parts

from ..conftest import STORED, graph_of, invoke, write_records
from ..faults import server_process
from ..news import SINGLE
from ..stored.make import INTERRUPTED


@pytest.fixture(scope="module")
def stored(tmp_path_factory):
    """Its tests run in order: the first sees the home as it was stored."""
    with Platform(tmp_path_factory.mktemp("stored") / "a new home") as platform:
        invoke(platform.home, "db", "restore", STORED)
        yield platform
        platform.stop()


def altered(path, **changes):
    """The stored backup with another manifest."""
    with zipfile.ZipFile(STORED) as source, zipfile.ZipFile(path, "w") as target:
        target.writestr("kgplatform.json", json.dumps(json.loads(source.read("kgplatform.json")) | changes))
    return path


def test_a_store_of_format_1_opens_whole(stored):
    status = stored.status()
    assert status.counts == json.loads(zipfile.Path(STORED, "kgplatform.json").read_text())["counts"]
    assert (status.counts["documents"], status.stale, status.unfinished) == (244, [], ["links default"])
    [row] = stored.ask("Quillon", "buy", "?", nli=None).rows
    assert (row.object, row.kind, row.evidence) == ("Marlow Foods Inc", "entailed", SINGLE["done"])
    assert "buy" in [row["hypothesis"] for row in stored.query("entailments", {"relation": "acquire"})]
    assert (status.format, status.reread_due) == (2, 244)
    assert "kgp reread" in invoke(stored.home, "status").stdout
    assert "kgp reread" in stored.ask("Quillon", "acquire", "?", limit=0).notes[-1]


def test_its_models_give_the_stored_scores_its_checkpoint_resumes_and_nothing_is_unpickled(stored):
    unpickled, listening = [], True
    sys.addaudithook(lambda event, details: listening and event == "pickle.find_class" and unpickled.append(details))
    query = "MATCH ()-[f:FACT]->() WHERE f.score IS NOT NULL RETURN f.id, f.score"
    before = dict(row.values() for row in stored.query(query))
    stored.query("MATCH ()-[f:FACT]->() REMOVE f.score", write=True)
    assert stored.predict(beta=0.4, per_fact=0.0, threshold=0.3).metrics["scored_facts"] > 100
    assert dict(row.values() for row in stored.query(query)) == pytest.approx(before, abs=0.03)
    with patch.object(Trainer, "step", autospec=True, side_effect=Trainer.step) as step:
        stored.train_links("default", **INTERRUPTED)
    assert min(call.args[2] for call in step.call_args_list) == 1  # the first epoch is not trained again
    listening = False
    assert (stored.status().unfinished, unpickled) == ([], [])


def test_reread_resumes_needs_no_files_and_keeps_the_sentences(stored, monkeypatch):
    def stop_after_one(*arguments):
        rewrite_parts(*arguments)
        raise KeyboardInterrupt

    stored.predict()
    before, predicted = graph_of(stored)["sentences"], stored.query("predictions", {"entity": "Quillon"})
    with monkeypatch.context() as patched, pytest.raises(KeyboardInterrupt):
        patched.setattr("kgplatform.corpus.ingest.BATCH_SENTENCES", 200)
        patched.setattr("kgplatform.corpus.reread.rewrite_parts", stop_after_one)
        stored.reread()
    due = stored.status().reread_due
    assert 0 < invoke(stored.home, "reread", "--json").rows[0]["documents"] == due < 244
    assert (stored.status().reread_due, stored.reread().documents, graph_of(stored)["sentences"]) == (0, 0, before)
    assert SINGLE["done"] in [row["sentence"] for row in stored.query("naming", {"entity": "Marlow Foods"})]
    assert stored.query("predictions", {"entity": "Quillon"}) == predicted != []
    assert stored.query("MATCH ()-[m:MENTIONS]->() WHERE m.confidence IS NULL RETURN m") == []


def test_a_model_with_only_pickled_weights_is_refused(tmp_path):
    model, tokenizer = load_pretrained(DEFAULT_NLI)
    for part in (model.config, tokenizer):
        part.save_pretrained(tmp_path)
    torch.save({}, tmp_path / "pytorch_model.bin")
    with pytest.raises(DownloadError, match="safetensors"):
        load_pretrained(str(tmp_path))


@pytest.mark.slow
def test_a_backup_brings_back_graph_and_models_and_holds_no_password(stored, tmp_path):
    def everything():
        files = (path for name in ("runs", "graphs") for path in (stored.home / name).rglob("*.*"))
        return graph_of(stored), stored.status(), {path: path.read_bytes() for path in files}

    before, path = everything(), tmp_path / "backup.zip"
    said = invoke(stored.home, "db", "backup", path).output
    assert server_process(stored.home)
    assert "--overwrite" in invoke(stored.home, "db", "backup", path, status=1).stderr
    stored.close()
    stored.remove("done")
    shutil.rmtree(stored.home / "runs")
    assert "--replace" in invoke(stored.home, "db", "restore", path, status=1).stderr
    stored.restore(path, replace=True)
    assert everything() == before

    password = (stored.home / "neo4j" / "password").read_bytes()
    said += "".join(invoke(stored.home, *words).output for words in (["db", "start"], ["db", "browser", "--no-open"]))
    with zipfile.ZipFile(path) as archive:
        seen = [said.encode(), *map(archive.read, archive.namelist())]
    seen += [file.read_bytes() for file in stored.home.rglob("*") if file.is_file() and file.name != "password"]
    seen.append(str(server_process(stored.home).as_dict(["cmdline", "environ"])).encode())
    assert not any(password in content for content in seen)
    assert path.stat().st_mode & 0o777 == 0o600


@pytest.mark.slow
def test_removed_text_is_in_no_later_backup_and_compaction_clears_the_home(stored, tmp_path):
    def holders(files):
        return [file for file in files if file.is_file() and b"\xc3\xbcxqzzy" in file.read_bytes()]

    def dumped(path):
        (tmp_path / "dump").write_bytes(zstd.decompress(zipfile.Path(path, "neo4j.dump").read_bytes()[4:]))
        return [tmp_path / "dump"]

    secret = write_records(tmp_path / "a.jsonl", [{"text": "Apple bought Züxqzzy Corp, and all of its many assets."}])
    stored.ingest_text(secret)
    stored.query("CREATE INDEX mine FOR (n:Mine) ON (n.at)", write=True)
    stored.query("CREATE (:Mine:Too {at: point({x: 1, y: 2})})-[:`A B` {on: datetime()}]->()", write=True)
    assert "kgp db compact" in invoke(stored.home, "remove", secret).stderr
    assert "kgp db compact" in invoke(stored.home, "status").stdout
    assert holders(stored.home.rglob("*"))
    mine = "MATCH (a:Mine:Too)-[e:`A B`]->(b) RETURN a, e, b"
    before = graph_of(stored), stored.query(mine), stored.frame("predictions").shape

    stored.backup(tmp_path / "after.zip")
    assert not holders(dumped(tmp_path / "after.zip"))
    assert b"Quillon" in (tmp_path / "dump").read_bytes()
    stored.compact()
    assert (holders(stored.home.rglob("*")), stored.status().compaction_due) == ([], False)
    assert (graph_of(stored), stored.query(mine), stored.frame("predictions").shape) == before
    assert stored.query("SHOW INDEXES YIELD name WHERE name = 'mine'")
    assert "Quillon Corp" in stored.ask("Quilon", "buy", "?").notes[0]


def test_a_damaged_backup_changes_nothing(stored, tmp_path):
    whole, before = STORED.read_bytes(), stored.status()
    middle = len(whole) // 2
    for damaged in (whole[:middle], whole[:middle] + bytes(100) + whole[middle + 100 :], b"text"):
        (path := tmp_path / "backup.zip").write_bytes(damaged)
        assert "damaged" in invoke(stored.home, "db", "restore", path, "--replace", status=1).stderr
    assert stored.status() == before


@pytest.mark.parametrize(("key", "what"), [("format", "The backup"), ("store_format", "The store in")])
def test_a_newer_format_is_refused_by_name(tmp_path, key, what):
    path = altered(tmp_path / "newer.zip", **{key: 99})
    assert f"{what} {path} has format 99" in invoke(tmp_path / "home", "db", "restore", path, status=1).stderr
    assert not (tmp_path / "home").exists()


def test_a_mistyped_home_is_not_backed_up(tmp_path):
    assert "no database" in invoke(tmp_path / "typo", "db", "backup", tmp_path / "backup.zip", status=1).stderr


def test_a_copy_of_a_running_home_does_not_take_its_server(stored, tmp_path):
    (tmp_path / "neo4j").mkdir()
    shutil.copy(stored.home / "neo4j" / "process.json", tmp_path / "neo4j")
    assert not server_process(tmp_path)
    assert not Platform(tmp_path).stop()
    assert server_process(stored.home)
