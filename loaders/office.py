"""PDF, Word and Excel files."""

import datetime
import io
import zipfile
from collections.abc import Iterator
from contextlib import closing
from itertools import groupby
from typing import Any

from kgplatform.corpus.records import HEADING, Block, Setting
from kgplatform.loaders.content import Content, UnreadableError, raised, table_blocks
from kgplatform.loaders.files import Source

MAX_BYTES = 500_000_000
MAX_UNPACKED = 2_000_000_000
_WORD = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_COMPOUND_FILE = bytes.fromhex("d0cf11e0")  # how Office wraps an encrypted file, and its formats before 2007
_LETTERS_A_PAGE = 20  # a scan may have a stamped page number


def packed(source: Source) -> io.BytesIO:
    """A file's bytes, if it is within the limits."""
    if source.path.stat().st_size <= MAX_BYTES:
        with source.open(binary=True) as file:
            data = io.BytesIO(file.read(MAX_BYTES + 1))
        if data.getbuffer().nbytes <= MAX_BYTES:
            return _within_limit(data)
    raise UnreadableError(f"a file of over {MAX_BYTES // 10**6} MB; split it")


def _within_limit(data: io.BytesIO) -> io.BytesIO:
    if data.read(2) == b"PK":
        try:
            size = sum(member.file_size for member in zipfile.ZipFile(data).infolist())
        except zipfile.BadZipFile:
            raise UnreadableError("a damaged file") from None
        if size > MAX_UNPACKED:
            raise UnreadableError(f"a file that unpacks to over {MAX_UNPACKED // 10**9} GB; split it")
    data.seek(0)
    return data


def pdf_content(source: Source) -> Content:
    """One block, with a form feed between pages."""
    import pypdfium2

    pages, scans = [], []
    try:
        with closing(pypdfium2.PdfDocument(packed(source))) as document:
            title = document.get_metadata_value("Title").strip()
            for page in document:
                text = page.get_textpage().get_text_range().replace("\r\n", "\n").replace("\x00", "")
                pages.append(text.replace("\ufffe", "-\n").replace("\x02", "-\n"))  # PDFium's marks for a hyphenation
                if sum(map(str.isalpha, text)) < _LETTERS_A_PAGE and any(
                    page.get_objects([pypdfium2.raw.FPDF_PAGEOBJ_IMAGE])
                ):
                    scans.append(len(pages))
                page.close()
    except pypdfium2.PdfiumError as error:
        locked = "password" in str(error).lower() or "security" in str(error).lower()
        raise UnreadableError(
            "a PDF locked with a password; save a copy without" if locked else "a damaged PDF"
        ) from None
    if scans and not any(page.strip() and number not in scans for number, page in enumerate(pages, 1)):
        raise UnreadableError("a scanned PDF, which has pictures and no text; run OCR on it first")
    for number in scans:
        source.skipped.add("a page with pictures and no text, as a scan has", f"{source.name} page {number}")
    return Content([Block("\f".join(pages) + "\f")], title or None)


def word_content(source: Source) -> Content:
    """The text with its tracked changes accepted. Pages are as Word last laid them out."""
    import docx

    if (data := packed(source)).getvalue().startswith(_COMPOUND_FILE):
        raise UnreadableError("a Word file that is locked with a password, or in the old format; save it as .docx")
    try:
        document = docx.Document(data)
        headings = {style.style_id for style in document.styles if (style.name or "").startswith(("Heading", "Title"))}
        return Content(
            list(_WordText(document.element.body, headings).blocks()), document.core_properties.title or None
        )
    except Exception:  # the archive, its parts and their XML each fail in a way of their own
        raise UnreadableError("a damaged Word file") from None


class _WordText:
    def __init__(self, body: Any, headings: set[str]) -> None:
        self._body, self._headings, self._page = body, headings, 1
        laid_out = bool(body.xpath(".//w:lastRenderedPageBreak"))
        self._breaks = ".//w:lastRenderedPageBreak" if laid_out else './/w:br[@w:type="page"]'

    def blocks(self) -> Iterator[Block]:
        outside = 'not(ancestor::w:tbl) and not(ancestor::*[local-name()="Fallback"])'  # which repeats a text box
        for element in self._body.xpath(f".//w:p[{outside}] | .//w:tbl[{outside}]"):
            first = "not(preceding-sibling::w:t) and not(../preceding-sibling::w:r/w:t)"
            setting = Setting(page=self._page + bool(element.xpath(f"w:r/{self._breaks[3:]}[{first}]")))
            if element.tag == f"{_WORD}tbl":
                rows = [[self._cell(cell) for cell in row.tc_lst] for row in element.tr_lst]
                yield from table_blocks(rows, setting)
                self._page += sum(bool(row.xpath(self._breaks)) for row in element.tr_lst)
                continue
            if (text := _paragraph(element)).strip():
                yield Block(text, setting._replace(kind=HEADING if element.style in self._headings else None))
            self._page += len(element.xpath(self._breaks))

    @staticmethod
    def _cell(cell: Any) -> str:
        return " ".join(map(_paragraph, cell.iter(f"{_WORD}p")))


def _paragraph(paragraph: Any) -> str:
    from docx.text.run import Run

    runs, text = [], ""
    for element in paragraph.iter(f"{_WORD}r"):
        if next(element.iterancestors(f"{_WORD}p", f"{_WORD}del", f"{_WORD}moveFrom")) is paragraph:
            font = Run(element, paragraph).font
            runs += [] if font.hidden or font.strike or font.double_strike else [(bool(font.superscript), element.text)]
    for above, some in groupby(runs, lambda run: run[0]):  # Word cuts runs anywhere
        words = "".join(run[1] for run in some)
        text += raised(words, text[-20:]) if above else words
    return text


def sheets(source: Source) -> Iterator[tuple[str, list[list[Any]]]]:
    """Each visible sheet's name and rows, from its first row. A cell is text, a number or a truth value."""
    import python_calamine as calamine

    try:
        book = calamine.CalamineWorkbook.from_filelike(packed(source))
        for about in book.sheets_metadata:
            if about.visible != calamine.SheetVisibleEnum.Visible:
                source.skipped.add("a hidden sheet", f"{source.name} {about.name}")
            elif about.typ == calamine.SheetTypeEnum.WorkSheet:
                rows = book.get_sheet_by_name(about.name, load_merged_cells=False).to_python(skip_empty_area=False)
                yield about.name, [[_value(cell) for cell in row] for row in rows]
    except calamine.PasswordError:
        raise UnreadableError("a workbook locked with a password; save a copy without") from None
    except calamine.CalamineError:
        raise UnreadableError("a workbook that is damaged, or locked with a password") from None


def _value(cell: Any) -> Any:
    if isinstance(cell, float):
        return int(cell) if cell.is_integer() else float(f"{cell:.15g}")
    return str(cell) if isinstance(cell, datetime.date | datetime.time | datetime.timedelta) else cell
