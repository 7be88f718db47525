"""Documents from text, Markdown and HTML files, and from the rows of tables."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress

from kgplatform.corpus.records import Document
from kgplatform.language.names import MAX_NAME
from kgplatform.loaders.columns import cells, column_name, note_unread
from kgplatform.loaders.dates import Dates
from kgplatform.loaders.files import NOT_TEXT, STDIN, Source, is_text
from kgplatform.loaders.markup import html_text, markdown_text
from kgplatform.loaders.tables import read_table
from kgplatform.runtime.errors import InputError
from kgplatform.runtime.ids import content_digest, content_id

MAX_CHARACTERS = 10_000_000
_WHOLE = ("text", "markdown", "html")
_OPTIONAL = ("id", "title", "source", "date")
_TOO_LONG = f"a document of over {MAX_CHARACTERS:,} characters; split it"


def read_documents(sources: Iterable[Source], prefix_ids: bool = False) -> Iterator[Document]:
    """Every usable document. Of records that share an id the first is used, and the others are counted as skipped."""
    seen: dict[int, int] = {}
    for source in sources:
        for document in _whole_file(source) if source.format in _WHOLE else _rows(source, prefix_ids):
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


def _whole_file(source: Source) -> Iterator[Document]:
    with source.open() as file:
        text = file.read(MAX_CHARACTERS + 1)
    title = None
    if len(text) > MAX_CHARACTERS:
        source.skip(_TOO_LONG, 1)
    elif not is_text(text):
        source.skip(NOT_TEXT, next(number for number, line in enumerate(text.split("\n"), 1) if not is_text(line)))
    else:
        if source.format != "text":
            title, text = (html_text if source.format == "html" else markdown_text)(text)
        if not text.strip():
            source.skip("no text", 1)
        elif source.name == STDIN:
            yield Document(content_digest(text), text, title, place=STDIN)
        else:
            yield Document(str(source.path.resolve()), text, title, source.path.name, place=source.name)


def _rows(source: Source, prefix_ids: bool) -> Iterator[Document]:
    required = [column_name(source.reading.text_column)]
    if "|" in required[0]:
        raise InputError("The name of the text column cannot hold a |.")
    dates = Dates(source, required)
    for line, row in read_table(source, required):
        if not (values := cells(source, line, row, required, _OPTIONAL)):
            continue
        note_unread(source, row, *required, *_OPTIONAL)
        text, id_, title, origin, day = values
        if len(text) > MAX_CHARACTERS:
            source.skip(_TOO_LONG, line)
        elif id_ and len(id_) > MAX_NAME:
            source.skip(f"an id of over {MAX_NAME:,} characters", line)
        else:
            text, date = re.sub(r"\r\n?", "\n", text), dates.read(day, line)
            id_ = row["id"] if id_ and source.format != "csv" and isinstance(row["id"], str) else id_
            id_ = f"{source.file}:{id_}" if id_ and prefix_ids else id_
            yield Document(
                id_ or content_digest(text, title, origin, date), text, title, origin, date, source.place(line)
            )
