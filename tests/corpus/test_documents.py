"""PDF, Word, Excel, mail and HTML, as their writers save them."""

import datetime
import zipfile
from email.message import EmailMessage

import docx
import openpyxl
import pytest
from matplotlib import rc_context
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure

from kgplatform import InputError
from kgplatform.loaders.triples import read_triples

from ..conftest import facts_of
from .test_loaders import read


def write_pdf(path, *pages):
    with rc_context({"pdf.fonttype": 42}), PdfPages(path) as pdf:
        for lines in pages:
            figure = Figure()
            for number, line in enumerate(lines):
                figure.text(0.05, 0.9 - number / 20, line)
            if not lines:
                figure.figimage([[0, 1], [1, 0]])
            pdf.savefig(figure)
    return path


def passages(platform):
    query = "MATCH (s:Sentence) RETURN s.text, s.kind, coalesce(s.sheet, s.page) ORDER BY s.position"
    return [tuple(row.values()) for row in platform.query(query)]


def test_a_pdf_loses_its_running_heads_and_keeps_its_pages(platform, tmp_path):
    first = [
        "Annual Report 2020",
        "After some long talks with the banks, Tarn Ltd pur-",
        "chased the small and ailing",
        "1",
    ]
    second = ["Annual Report 2020", "Vane Corp. Later that year it opened a shop.", "Wray Inc hired Ida Marsh.", "2"]
    report = platform.ingest_text(write_pdf(tmp_path / "a.pdf", first, second, []))
    assert {("Tarn Ltd", "purchase", "Vane Corp"), ("Wray Inc", "hire", "Ida Marsh")} <= facts_of(platform)
    assert ("Wray Inc hired Ida Marsh.", None, 2) in passages(platform)
    assert not any("Annual" in text for text, _, _ in passages(platform))
    assert "no text, as a scan has" in report.skipped.summary()
    assert [row.page for row in platform.ask("Tarn Ltd", "purchased", "?", limit=0, min_score=0).rows] == [1]


def test_a_scanned_locked_damaged_or_huge_file_says_so(platform, tmp_path):
    data = write_pdf(tmp_path / "a.pdf", ["Tarn Ltd bought Vane Corp in the spring."]).read_bytes()
    lock = b"/Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O (%s) /U (%s) >> /ID [(a) (a)] /Root" % (
        b"o" * 32,
        b"u" * 32,
    )
    (tmp_path / "locked.pdf").write_bytes(data.replace(b"/Root", lock))
    write_pdf(tmp_path / "scan.pdf", [])
    for name in ("bad.pdf", "bad.docx", "bad.xlsx"):
        (tmp_path / name).write_text("text")
    with zipfile.ZipFile(tmp_path / "huge.docx", "w") as archive:
        archive.writestr("word/document.xml", "")
        archive.infolist()[0].file_size = 3 * 10**9
    said = {"locked.pdf": "password", "scan.pdf": "OCR", "huge.docx": "unpacks to over 2 GB"}
    for name in (*said, "bad.pdf", "bad.docx", "bad.xlsx"):
        with pytest.raises(InputError, match=f"{said.get(name, 'damaged')}.*{name}"):
            platform.ingest_text(tmp_path / name)


def test_word_gives_what_its_reader_sees(platform, tmp_path):
    document = docx.Document()
    document.add_heading("News of Tarn Ltd")
    paragraph = document.add_paragraph("Tarn Ltd hired ")
    paragraph.add_run("Jon Kerr ").font.strike = True
    paragraph.add_run("not ").font.hidden = True
    paragraph.add_run("Ida Marsh.")
    document.add_page_break()
    for row, texts in zip(document.add_table(2, 2).rows, (("Supplier", "Units"), ("Vane Corp", "12")), strict=True):
        for cell, text in zip(row.cells, texts, strict=True):
            cell.text = text
    document.save(tmp_path / "a.docx")
    platform.ingest_text(tmp_path / "a.docx")
    assert passages(platform) == [
        ("News of Tarn Ltd", "heading", 1),
        ("Tarn Ltd hired Ida Marsh.", None, 1),
        ("Supplier: Vane Corp | Units: 12", "row", 2),
    ]
    assert [row["kind"] for name in ("Tarn", "Vane") for row in platform.query("naming", {"entity": name})] == [
        "heading",
        None,
        "row",
    ]


def test_a_workbook_holds_documents_tables_or_triples(platform, tmp_path):
    book = openpyxl.Workbook()
    sheets = {
        "Posts": [
            ["Our posts"],
            [],
            ["Text", "Date", "Likes", "Parts"],
            ["Tarn Ltd bought Vane Corp.", datetime.date(2020, 2, 1), 7, "x"],
        ],
        "Links": [["Subject", "Relation", "Object"], ["Wray Inc", "owns", 12]],
    }
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(path := tmp_path / "a.xlsx")
    platform.ingest_text(path)
    assert set(passages(platform)) == {
        ("Tarn Ltd bought Vane Corp.", None, "Posts"),
        ("Subject: Wray Inc | Relation: owns | Object: 12", "row", "Links"),
    }
    [row] = platform.query("MATCH (d:Document {likes: 7}) RETURN d.date AS date, d.column_parts AS parts")
    assert row == {"date": datetime.date(2020, 2, 1), "parts": "x"}
    assert '{"likes": 7, "column_parts": "x"}' in set(platform.frame("documents")["columns"])
    [sentence], _ = read(path, reader=lambda files: read_triples(files[0], None))
    assert sentence.mentions[0].object.text == "12"


def test_mail_has_its_sender_as_speaker_but_not_in_what_it_quotes(platform, tmp_path):
    message = EmailMessage()
    message["From"], message["Subject"] = '"Marsh, Ida" <ida@example.org>', "News"
    message["Date"] = "Thu, 10 Jun 2021 09:00:00 +0200"
    message.set_content(
        "I joined Tarn Ltd last year.\n\nOn Monday Jon wrote:\n> I joined\n> Vane Corp.\n", cte="base64"
    )
    message.add_attachment(b"x", maintype="image", subtype="png", filename="a.png")
    (tmp_path / "a.eml").write_bytes(bytes(message))
    assert "an attachment" in platform.ingest_text(tmp_path / "a.eml").skipped.summary()
    assert {fact for fact in facts_of(platform) if fact[1] == "join"} == {("Ida Marsh", "join", "Tarn Ltd")}
    assert platform.query("events", {"entity": "Tarn"})[0]["time"] == "2020"
    box = b"".join(b"From ida\n" + bytes(message).replace(b"News", title) + b"\n" for title in (b"One", b"Two"))
    assert [document.title for document in read(tmp_path / "a.mbox", box)[0]] == ["One", "Two"]


def test_html_loses_what_is_hidden_struck_or_a_note(tmp_path):
    html = (
        "<style>.old { text-decoration: line-through } @media print { .web { display: none } }</style>"
        '<p class="web">Tarn<sup><a>[4]</a></sup> has <i class="old">9 </i>'
        '<b style="DISPLAY : none">8 </b>5 km<sup>2</sup>.'
        "<table><tr><th>Firm<th>Note<tr><td>Vane<td>It sold the mill.</table>"
    )
    [document], _ = read(tmp_path / "a.html", html)
    assert [block.text for block in document.blocks] == ["Tarn has 5 km^2.", "Firm: Vane", "It sold the mill."]
    [document], _ = read(tmp_path / "a.csv", "text\n<p>R&amp;K left.</p><p>Two.</p>\n")
    assert [block.text for block in document.blocks] == ["R&K left.", "Two."]


def test_a_power_is_kept_a_note_is_dropped_and_a_short_page_is_no_scan(platform, tmp_path):
    pieces = ["Tarn Ltd counted 10", "6", " cells and 10", "-3", " grams on the 4", "th", " day.", "12"]
    paragraph = (document := docx.Document()).add_paragraph()
    for i, piece in enumerate(pieces):
        paragraph.add_run(piece).font.superscript = bool(i % 2)
    document.save(tmp_path / "a.docx")
    html = "".join(f"<sup>{piece}</sup>" if i % 2 else piece for i, piece in enumerate(pieces))
    (tmp_path / "a.html").write_text(f"<p>{html}</p>")
    write_pdf(tmp_path / "a.pdf", ["Ana met Bo."])
    assert platform.ingest_text(tmp_path).skipped.total() == 0
    whole = "Tarn Ltd counted 10^6 cells and 10^-3 grams on the 4th day."
    assert sorted(text for text, _, _ in passages(platform)) == ["Ana met Bo.", whole, whole]
