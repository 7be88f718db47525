"""What an ingest may replace, what it does with lost documents, and removal by path."""

import pytest

from kgplatform import InputError, KgpWarning
from kgplatform.corpus.parsing import first_digest

from ..conftest import facts_of, graph_of, invoke

APPLE, FORD, IBM = "Apple bought Beats.", "Ford sold Jaguar.", "Oracle bought Sun."


def table(path, *rows, header="id,text"):
    path.parent.mkdir(exist_ok=True)
    path.write_text("\n".join([header, *rows]))
    return path


def texts(platform):
    return sorted(row["text"] for row in platform.query("MATCH (s:Sentence) RETURN s.text AS text"))


def everything(platform):
    return graph_of(platform), platform.query("MATCH (o:Origin) RETURN o ORDER BY o.file, o.document")


def test_an_id_of_another_file_is_refused_until_it_is_replaced_or_prefixed(platform, tmp_path):
    north, south = table(tmp_path / "north.csv", f"7,{APPLE}"), table(tmp_path / "south.csv", f"1,{IBM}", f"7,{FORD}")
    with pytest.raises(InputError, match=r"south.csv has the id 7, which .*north.csv"):
        platform.ingest_text(tmp_path)
    platform.ingest_text(north)
    before = everything(platform)
    said = invoke(platform.home, "ingest", "text", south, status=1).stderr
    assert all(word in said for word in (str(north), str(south), "--replace", "--prefix-ids"))
    assert everything(platform) == before
    platform.ingest_text(south, prefix_ids=True)
    assert texts(platform) == [APPLE, FORD, IBM]
    assert sorted(platform.remove(south)) == [f"{south}:1", f"{south}:7"]
    assert (platform.ingest_text(north, south, replace=True).replaced, texts(platform)) == (1, [FORD, IBM])
    with pytest.raises(InputError, match="came from such a path"):
        platform.remove(north)


def test_a_file_that_is_gone_still_holds_its_ids_and_a_moved_one_takes_them_along(platform, tmp_path):
    platform.ingest_text(old := table(tmp_path / "old.csv", f"7,{APPLE}"))
    new = old.rename(tmp_path / "new.csv")
    with pytest.raises(InputError, match="--replace"):
        platform.ingest_text(table(tmp_path / "other.csv", f"7,{FORD}"))
    assert platform.ingest_text(new).unchanged == 1
    assert platform.ingest_text(table(new, f"7,{IBM}")).replaced == 1
    assert (platform.remove(new), platform.query("MATCH (n) WHERE NOT n:Store RETURN n")) == (["7"], [])


def test_a_document_goes_with_the_last_of_its_files(platform, tmp_path):
    one, other = table(tmp_path / "a.csv", f"1,{APPLE}", f"2,{FORD}"), table(tmp_path / "b.csv", f"1,{APPLE}")
    platform.ingest_text(one, other)
    with pytest.warns(KgpWarning, match="another file holds them too"):
        assert platform.remove(one) == ["2"]
    assert (texts(platform), platform.remove(other), texts(platform)) == ([APPLE], ["1"], [])


@pytest.mark.parametrize(("rows", "after"), [([APPLE, IBM], [APPLE, IBM]), ([APPLE], [APPLE])])
def test_an_edited_or_deleted_row_is_refused_until_it_is_kept_or_synced(platform, tmp_path, rows, after):
    platform.ingest_text(path := table(tmp_path / "a.csv", APPLE, FORD, header="text"))
    before = everything(platform)
    table(path, *rows, header="text")
    with pytest.raises(InputError, match=r"has lost 1 of its .*--sync.*--keep"):
        platform.ingest_text(path)
    assert everything(platform) == before
    assert platform.ingest_text(path, keep=True).kept == 1
    assert "Kept 1 documents" in invoke(platform.home, "ingest", "text", path).stderr
    assert texts(platform) == sorted({*after, FORD})
    [report] = invoke(platform.home, "ingest", "text", path, "--sync", "--json").rows
    assert (report["removed"], report["kept"], texts(platform)) == (1, 0, after)


def test_a_folder_is_synced_and_removed_without_what_others_gave(platform, tmp_path):
    folder = tmp_path / "notes"
    for name, text in (("notes/a.txt", APPLE), ("notes/b.txt", FORD), ("notes2/c.txt", IBM)):
        table(tmp_path / name, header=text)
    platform.ingest_text(folder, tmp_path / "notes2")
    platform.ingest_triples(triples := table(folder / "t.csv", "A,buy,B", header="subject,relation,object"))
    for path in (triples, folder / "b.txt"):
        path.unlink()
    assert "b.txt" in invoke(platform.home, "build", folder, status=1).stderr
    assert platform.ingest_text(folder, sync=True).removed == 1
    assert facts_of(platform) == {("Apple", "buy", "Beats"), ("Oracle", "buy", "Sun"), ("A", "buy", "B")}
    with pytest.raises(InputError):
        platform.remove("")
    invoke(platform.home, "remove", f"{folder}/")
    assert facts_of(platform) == {("Oracle", "buy", "Sun")}


def test_a_new_batch_under_an_old_name_keeps_the_earlier_ones_for_good(platform, tmp_path):
    platform.ingest_text(path := table(tmp_path / "today.csv", f"1,{APPLE}"))
    for _ in range(2):
        with pytest.warns(KgpWarning, match="new batch under an old name"):
            assert platform.ingest_text(table(path, f"2,{FORD}", f"3,{IBM}")).kept == 1
    assert platform.ingest_text(table(path, f"2,{FORD}"), sync=True).removed == 1
    assert (texts(platform), sorted(platform.remove(path))) == ([APPLE, FORD], ["1", "2"])


def test_a_file_that_cannot_be_read_loses_nothing(platform, tmp_path):
    platform.ingest_text(table(tmp_path / "a.csv", f"1,{APPLE}").parent)
    for header in ("id,body", "id,text"):
        with pytest.raises(InputError):
            platform.ingest_text(table(tmp_path / "a.csv", header=header).parent, sync=True)
    assert texts(platform) == [APPLE]


def test_standard_input_replaces_by_id_and_loses_nothing(platform):
    for id_, text in (("1", APPLE), ("2", FORD), ("2", IBM)):
        invoke(platform.home, "ingest", "text", "-", "--sync", input=f'{{"id": "{id_}", "text": "{text}"}}')
    assert texts(platform) == [APPLE, IBM]


def test_documents_of_an_earlier_release_gain_an_origin(platform, tmp_path, monkeypatch):
    north, note = table(tmp_path / "north.csv", f"1,{APPLE}", f"7,{FORD}"), table(tmp_path / "x/a.txt", header=IBM)
    with monkeypatch.context() as patch:
        patch.setattr("kgplatform.corpus.parsing.digest_of", first_digest)
        platform.ingest_text(north, note.parent)
    platform.query("MATCH (o:Origin) DELETE o", write=True)
    with pytest.raises(InputError, match="an earlier release"):
        platform.ingest_text(table(tmp_path / "south.csv", f"7,{IBM}"))
    assert platform.ingest_text(table(north, f"1,{APPLE}", f"7,{IBM}")).replaced == 2
    assert sorted(platform.remove(north, note.parent)) == sorted(["1", "7", str(note)])
