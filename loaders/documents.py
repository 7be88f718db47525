"""Documents from whole files, from mailboxes, and from the rows of tables."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace

from kgplatform.corpus.records import Block, Cell, Document, Setting
from kgplatform.language.names import MAX_NAME
from kgplatform.loaders.columns import Row, cells, column_name
from kgplatform.loaders.content import Content, UnreadableError, table_blocks
from kgplatform.loaders.dates import Dates
from kgplatform.loaders.files import NOT_TEXT, Source, is_text
from kgplatform.loaders.mail import mail_content, messages
from kgplatform.loaders.markup import cell_blocks, html_content, markdown_content
from kgplatform.loaders.office import pdf_content, sheets, word_content
from kgplatform.loaders.tables import read_table, sheet_rows
from kgplatform.runtime.errors import InputError
from kgplatform.runtime.ids import content_digest, content_id
from kgplatform.runtime.values import jsonable

MAX_CHARACTERS = 10_000_000
MAX_COLUMNS = 200
_OPTIONAL = ("id", "title", "source", "date")
_TOO_LONG = f"a document of over {MAX_CHARACTERS:,} characters; split it"


def read_documents(sources: Iterable[Source], prefix_ids: bool = False) -> Iterator[Document]:
    """Every usable document. Of records that share an id the first is used, and the others are counted as skipped."""
    seen: dict[int, int] = {}
    for source in sources:
        for document in _documents(source, prefix_ids):
            key, content = content_id(document.id), content_id(document.text)
            if key in seen:
                same = seen[key] == content
                reason = "a copy of an earlier record" if same else "an id that an earlier, different record has"
                source.skipped.add(reason, document.place)
            else:
                seen[key] = content
                yield document


def count_characters(sources: Iterable[Source]) -> int:
    """How much text `read_documents` will give, for a bar's total. Reading costs a hundredth of what parsing does."""
    total = 0
    with suppress(InputError):  # the reading that follows reports it
        for document in read_documents(source.quietly() for source in sources):
            total += len(document.text)
    return total


def _documents(source: Source, prefix_ids: bool) -> Iterator[Document]:
    try:
        if source.format in ("csv", "json", "parquet"):
            yield from _rows(source, read_table(source, _text_column(source)), prefix_ids)
        elif source.format == "excel":
            yield from _workbook(source, prefix_ids)
        elif source.format in ("mail", "mailbox"):
            yield from _mail(source)
        else:
            yield from _whole(source, _CONTENT[source.format](source))
    except UnreadableError as error:
        source.skipped.add(str(error), source.name)


def _text(source: Source) -> Content | None:
    with source.open() as file:
        text = file.read(MAX_CHARACTERS + 1)
    if len(text) > MAX_CHARACTERS:
        source.skip(_TOO_LONG, 1)
    elif not is_text(text):
        source.skip(NOT_TEXT, next(number for number, line in enumerate(text.split("\n"), 1) if not is_text(line)))
    elif source.format == "text":
        return Content([Block(text)])
    else:
        return (html_content if source.format == "html" else markdown_content)(text)
    return None


_CONTENT: dict[str, Callable[[Source], Content | None]] = {
    **dict.fromkeys(["text", "markdown", "html"], _text),
    **{"pdf": pdf_content, "word": word_content},
}


def _whole(source: Source, content: Content | None, number: int | None = None) -> Iterator[Document]:
    """A file as one document; or with a number, one message of a mailbox."""
    if content is None:
        return
    blocks, title, date, columns = content
    text, place = "\n\n".join(block.text for block in blocks), source.place(number) if number else source.name
    if len(text) > MAX_CHARACTERS:
        source.skip(_TOO_LONG, number or 1)
    elif not text.strip():
        source.skip("no text", number or 1)
    elif not is_text(f"{text}{title}{''.join(str(value) for _, value in columns)}"):
        source.skip("characters that are no text", number or 1)
    else:
        id_ = content_digest(text) if source.is_stream else str(source.path.resolve())
        id_ = content_digest(text, title, date, columns) if number else id_
        origin = None if source.is_stream else source.path.name
        yield Document(id_, text, title, origin, date, place, columns=columns, blocks=blocks)


def _mail(source: Source) -> Iterator[Document]:
    for number, data in enumerate(messages(source), 1):
        try:
            yield from _whole(source, mail_content(source, data), number if source.format == "mailbox" else None)
        except UnreadableError as error:
            source.skip(str(error), number)


def _workbook(source: Source, prefix_ids: bool) -> Iterator[Document]:
    """A sheet with a column of text has a document in each row. The other sheets together are one."""
    blocks: list[Block] = []
    empty = True
    for name, table in sheets(source):
        if rows := sheet_rows(table, _text_column(source)):
            empty = False
            yield from _rows(replace(source, sheet=name), rows, prefix_ids)
        else:
            blocks += table_blocks([list(map(str, row)) for row in table], Setting(sheet=name))
    if blocks or empty:
        yield from _whole(source, Content(blocks))


def _text_column(source: Source) -> list[str]:
    if "|" in (name := column_name(source.reading.text_column)):
        raise InputError("The name of the text column cannot hold a |.")
    return [name]


def _rows(source: Source, rows: Iterable[tuple[int, Row]], prefix_ids: bool) -> Iterator[Document]:
    required = _text_column(source)
    dates, kept = Dates(source, required), dict.fromkeys([*required, *_OPTIONAL, ""], False)
    for line, row in rows:
        if not (values := cells(source, line, row, required, _OPTIONAL)):
            continue
        text, id_, title, origin, day = values
        if len(text) > MAX_CHARACTERS:
            source.skip(_TOO_LONG, line)
        elif id_ and len(id_) > MAX_NAME:
            source.skip(f"an id of over {MAX_NAME:,} characters", line)
        else:
            text, (date, precision) = re.sub(r"\r\n?", "\n", text), dates.period(day, line)
            id_ = row["id"] if id_ and source.format != "csv" and isinstance(row["id"], str) else id_
            id_ = f"{source.file}:{id_}" if id_ and prefix_ids else id_
            id_ = id_ or content_digest(text, title, origin, None if precision else date)
            blocks = cell_blocks(text) or [Block(text)]
            blocks = [block._replace(setting=block.setting._replace(sheet=source.sheet)) for block in blocks]
            columns = tuple(_other_cells(source, row, kept))
            yield Document(id_, text, title, origin, date, source.place(line), precision, columns, blocks)


def _other_cells(source: Source, row: Row, kept: dict[str, bool]) -> Iterator[tuple[str, Cell]]:
    """As values that Neo4j holds. It never forgets a property's name, so a file may bring only so many."""
    for name in sorted(row):
        if (value := row[name]) is None or value != value or value == "" or not kept.get(name, True):
            continue
        if isinstance(value, list | dict):
            value = json.dumps(jsonable(value), ensure_ascii=False)
        elif not isinstance(value, int | float) or abs(value) >= 1 << 63:
            value = "\0" if isinstance(value, bytes) else str(value)
        fits = (name in kept or len(kept) < MAX_COLUMNS + len(_OPTIONAL) + 2) and len(name) <= MAX_NAME
        if fits and is_text(f"{name}{value}"):
            kept[name] = True
            yield name, value
        else:
            source.skipped.columns.setdefault(name, source.name)
