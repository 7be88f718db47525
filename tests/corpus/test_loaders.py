import bz2
import datetime
import gzip
import json
import lzma

import pyarrow
import pyarrow.parquet
import pytest
from xopen import xopen

from kgplatform import InputError, Reading, Skipped
from kgplatform.loaders.documents import MAX_CHARACTERS, read_documents
from kgplatform.loaders.files import sources
from kgplatform.loaders.triples import read_aliases, read_triples

from ..conftest import shared_data

RECORDS = [
    {"id": "a", "text": 'Apple bought "Beats", a café.', "date": "2014-05-28"},
    {"id": "b", "text": "Ford sold Jaguar.", "date": "2008-03-06"},
]
LINES = "".join(json.dumps(record) + "\n" for record in RECORDS).encode()
CSV = 'id,text,date\na,"Apple bought ""Beats"", a café.",2014-05-28\nb,Ford sold Jaguar.,2008-03-06\n'


def read(path, content=None, reader=read_documents, **reading):
    if content is not None:
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    skipped = Skipped()
    with sources([path], Reading(**reading), skipped) as files:
        return list(reader(files)), skipped


def as_records(documents):
    return [{"id": d.id, "text": d.text, "date": str(d.date)} for d in documents]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.jsonl", LINES),
        ("a.JSONL.GZ", gzip.compress(LINES)),
        ("a.jsonl.bz2", bz2.compress(LINES)),
        ("a.jsonl.xz", lzma.compress(LINES)),
        ("lines.json", b"\xef\xbb\xbf\n" + LINES.replace(b"\n", b"\r\n\r\n")),
        ("array.json", json.dumps(RECORDS, indent=2)),
        ("one-line.json", json.dumps(RECORDS)),
        ("wrapped.json", json.dumps({"articles": RECORDS})),
        ("wrapped-later.json", json.dumps({"total": 2, "articles": RECORDS})),
        ("a.csv", CSV),
        ("excel.csv", "\ufeffNews export\r\n\r\n" + CSV.replace("\n", "\r\n,,\r\n").replace("id,text", " ID ,Text")),
        (
            "semicolons.csv",
            'id;text;date\na;"Apple bought ""Beats"", a café.";28.05.2014\nb;Ford sold Jaguar.;06.03.2008\n',
        ),
        (
            "bare-quotes.tsv",
            'id\ttext\tdate\na\tApple bought "Beats", a café.\tMay 28, 2014\nb\tFord sold Jaguar.\t6 Mar 2008',
        ),
        ("serial.csv", CSV.replace("2014-05-28", "41787").replace("2008-03-06", "39513")),
        ("us.csv", CSV.replace("2014-05-28", "5/28/2014").replace("2008-03-06", "3/6/2008")),
        ("uk.csv", CSV.replace("2014-05-28", "28/05/2014").replace("2008-03-06", "06/03/2008")),
    ],
)
def test_every_saving_of_a_table_reads_the_same(tmp_path, name, content):
    documents, skipped = read(tmp_path / name, content)
    assert (as_records(documents), skipped.total()) == (RECORDS, 0)


def test_parquet_with_real_dates_and_another_text_column(tmp_path):
    rows = [{"ID": r["id"], "Body": r["text"], "date": datetime.date.fromisoformat(r["date"])} for r in RECORDS]
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(rows), tmp_path / "a.parquet")
    assert as_records(read(tmp_path / "a.parquet", text_column="body")[0]) == RECORDS


def test_an_ambiguous_date_is_reported_and_not_guessed(tmp_path):
    content = "text,date\nFord sold Jaguar.,06/03/2008\n"
    [document], skipped = read(tmp_path / "a.csv", content)
    assert document.date is None
    assert "--day-first" in skipped.summary() and "a.csv:2" in skipped.summary()
    assert read(tmp_path / "a.csv", day_first=True)[0][0].date == datetime.date(2008, 3, 6)


@pytest.mark.parametrize(
    ("column", "dates"),
    [
        ("3/25/68; 25 Mar 50; 3/25/24", "1968-03-25 1950-03-25 2024-03-25"),
        ("01.02.2024", "None"),
        ("01.02.2024; 3/25/2024; 1/2/2024", "None 2024-03-25 2024-01-02"),
        ("01.02.2024; 25.03.2024; 3/25/2024", "2024-02-01 2024-03-25 2024-03-25"),
        ("1/2/2024; 3/25/2024; 25/3/2024; 2/2/2024", "None 2024-03-25 2024-03-25 2024-02-02"),
        ("98-03-04; 24-03-05", "1998-03-04 2024-03-05"),
        ("10:30 01/02/2024; Mon. 01/02/2024; 010224", "None None None"),
        ("2024-01-02 10:11:12; 2024/01/02; 20240102; 2\xa0Jan\xa02024", "2024-01-02 " * 4),
    ],
)
def test_a_date_is_read_as_meant_or_reported(tmp_path, column, dates):
    rows = "".join(f"Text {i}.\t{day}\n" for i, day in enumerate(column.split("; ")))
    documents, skipped = read(tmp_path / "a.tsv", f"text\tdate\n{rows}")
    assert ([str(d.date) for d in documents], skipped.total()) == (dates.split(), dates.count("None"))


def test_other_columns_are_kept_up_to_a_limit(tmp_path):
    documents, skipped = read(tmp_path / "a.csv", "text,Author,empty,title\nOne.,,,T\nTwo.,Ana,,T\n")
    assert ([document.columns for document in documents], skipped.lines()) == ([(), (("author", "Ana"),)], [])
    row = {"text": "One.", "a": [1, "x"], "b": 1 << 70, **{f"c{i:03}": i for i in range(199)}}
    [document], skipped = read(tmp_path / "a.json", json.dumps(row))
    assert document.columns[:3] == (("a", '[1, "x"]'), ("b", str(1 << 70)), ("c000", 0))
    assert skipped.lines() == [f"columns that are not stored: c198 ({tmp_path / 'a.json'})"]


def test_a_date_may_be_a_year_or_a_month(tmp_path):
    documents, _ = read(tmp_path / "a.csv", "text,date\nA.,1999\nB.,2021-06\nC.,June 2021\nD.,06/2021\nE.,2021-06-09\n")
    assert [(str(d.date), d.precision) for d in documents] == [
        ("1999-01-01", "year"),
        *[("2021-06-01", "month")] * 3,
        ("2021-06-09", None),
    ]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "id,body\n1,One.\n", r"a.csv:1: expected the columns text; found id, body.*--text-column"),
        ("a.jsonl", '{"body": "One."}\n', r"a.jsonl:1: expected the columns text"),
        ("a.csv", CSV.encode("utf-16"), r"a.csv:1: .*--encoding"),
        ("a.json", '[\n{"text": }]', r"a.json:2: not valid JSON"),
        ("a.jsonl.gz", gzip.compress(LINES)[:-20], r"cannot be read to its end"),
        ("a.parquet", "not parquet", r"not a readable Parquet file"),
        ("a.pptx", "", r"unknown kind of file"),
        ("missing.txt", None, r"no such file"),
    ],
)
def test_an_unreadable_file_is_refused_by_name(tmp_path, name, content, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path / name, content)


def test_a_huge_document_is_refused(tmp_path):
    documents, skipped = read(tmp_path / "a.txt", "x" * (MAX_CHARACTERS + 1))
    assert not documents
    assert "split it" in skipped.summary()


@pytest.mark.parametrize(
    ("name", "content"),
    [
        (
            "a.html",
            "<title>Deal</title><nav>X</nav><h1>X</h1><p>AT&amp;T <b>bought</b>\nZeta.<script>x()</script><p>Two.",
        ),
        (
            "a.md",
            "---\nauthor: x\n---\n# Deal\n\nAT&T **bought**\n[Zeta](http://example.org).\n\n```\ncode\n```\n- Two.\n",
        ),
    ],
)
def test_markup_gives_its_running_text(tmp_path, name, content):
    [document], _ = read(tmp_path / name, content)
    assert [block.setting.kind for block in document.blocks] == ["heading", None, None]
    assert (document.title, [block.text for block in document.blocks[1:]]) == ("Deal", ["AT&T bought Zeta.", "Two."])


def test_a_folder_gives_its_files_and_counts_the_unknown(tmp_path):
    for name in ("x/notes.txt", "y/notes.txt", ".git/config", "picture.png"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(name)
    documents, skipped = read(tmp_path)
    assert [d.id for d in documents] == [str(tmp_path / "x/notes.txt"), str(tmp_path / "y/notes.txt")]
    assert skipped.counts == {"unknown kind of file": 1}


@pytest.fixture
def triples(lexicon):
    def read_all(path, content=None):
        sentences, skipped = read(path, content, lambda files: read_triples(files[0], lambda: lexicon))
        return [
            (m.subject[:2], m.relation, m.object[:2], s.text and s.text[slice(*m.span)])
            for s in sentences
            for m in s.mentions
        ], skipped

    return read_all


def test_a_table_of_triples(tmp_path, triples):
    content = "Subject;Relation;Object;Subject Type;sentence\n"
    content += "C++;extend;C;/software/x;C++ greatly extends C\nNA;be in;null;;\nA;;B;;\n"
    found, skipped = triples(tmp_path / "a.csv", content)
    assert found == [
        (("C++", "software"), "extend", ("C", "thing"), "extends"),
        (("NA", "thing"), "be in", ("null", "thing"), None),
    ]
    assert skipped.counts == {"no relation": 1}


def test_names_that_look_the_same_are_the_same(tmp_path, triples):
    spellings = ["São Paulo", "São\xa0Paulo", "São  Paulo\u200b", "Sa\u0303o\u202fPau\xadlo"]
    rows = "".join(f"{name},lie\xa0in,Brazil,São\xa0Paulo lies in Brazil,0.5\n" for name in spellings)
    found, skipped = triples(tmp_path / "a.csv", f"subject,relation,object,sentence,weight\n{rows}")
    assert found == [(("São Paulo", "thing"), "lie in", ("Brazil", "thing"), "lies in")] * 4
    assert list(skipped.columns) == ["weight"]


def test_both_forms_of_newsspike(tmp_path, triples):
    relations = ["(move.1,move.to.2)::Ana_Lind::Oslo::EE::0::1::2_3::0_1::4", "(move.from.2,move.to.2)::A::B::EE::0::1"]
    parsed = {
        "s": "Ana Lind moved to Oslo.",
        "tokens": "Ana Lind moved to Oslo .",
        "rels": [{"r": f"({r})"} for r in relations],
    }
    info = {"typed_pred": "(move.1,move.to.2)#person#location", "entpair": "oslo#ana lind", "pred_idxes": [4, 5]}
    in_context = {
        "bert_tokens": ["[CLS]", "ana", "li", "##nd", "moved", "to", "oslo", ".", "[SEP]"],
        "pred_in_context_infos": [{**info, "ent1_idxes": [1, 2, 3], "ent2_idxes": [6]}],
    }
    found, skipped = triples(tmp_path / "a.json", f"{json.dumps(parsed)}\n{json.dumps(in_context)}\n")
    assert found == [
        (("Ana Lind", "thing"), "move to", ("Oslo", "location"), "moved to"),
        (("ana lind", "person"), "move to", ("oslo", "location"), "moved to"),
    ]
    assert skipped.total() == 1


def test_a_governed_newsspike_predicate_is_not_also_a_fact(tmp_path, triples):
    record = {
        "s": "A failed to buy B.",
        "rels": [{"r": f"({prefix}(buy.1,buy.2)::A::B::EE::0::1)"} for prefix in ("", "fail__")],
    }
    assert [row[1] for row in triples(tmp_path / "a.json", json.dumps(record))[0]] == ["fail to buy"]


def test_released_newsspike(triples):
    found, skipped = triples(shared_data("newsspike/news_gen_200.json"))
    assert ("Obama", "kill", "Trump") in {(subject[0], relation, object_[0]) for subject, relation, object_, _ in found}
    assert "not a NewsSpike record" not in skipped.counts


def test_aliases_that_contradict_each_other_are_refused(tmp_path):
    with pytest.raises(InputError, match=r"a.csv:3: Big Blue already has the name IBM"):
        read(tmp_path / "a.csv", "name,alias\nIBM,Big Blue\nDell,Big Blue\n", lambda files: read_aliases(files[0]))


def test_quotation_marks_in_a_tsv_file_join_lines_only_where_they_quote_a_cell(tmp_path):
    bare = 'id\ttext\na\t"It began.\nb\tIt went on.\nc\tIt ended."\n'
    assert [d.text for d in read(tmp_path / "a.tsv", bare)[0]] == ['"It began.', "It went on.", 'It ended."']
    quoted = 'id\ttext\na\t"It began.\nIt ended."\nb\t"One\tcell."\n'
    assert [d.text for d in read(tmp_path / "a.tsv", quoted)[0]] == ["It began.\nIt ended.", "One\tcell."]


@pytest.mark.parametrize("ending", ["gz", "bz2", "xz", "zst"])
def test_a_compressed_file_that_is_cut_short_or_damaged_is_refused(tmp_path, ending):
    with xopen(path := tmp_path / f"a.jsonl.{ending}", "wb", threads=0) as file:
        file.write(LINES)
    whole = path.read_bytes()
    for content in (whole[:-12], whole[:4] + b"\xff" * 40):
        with pytest.raises(InputError, match="cannot be read to its end"):
            read(path, content)
