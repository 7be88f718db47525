"""E-mail: one message, or a mailbox of them."""

import email.policy
import mailbox
import re
import shutil
from collections.abc import Iterator
from contextlib import closing, suppress
from email.message import EmailMessage
from email.utils import parseaddr, parsedate_to_datetime
from tempfile import NamedTemporaryFile

from kgplatform.corpus.records import Block
from kgplatform.loaders.content import Content, UnreadableError
from kgplatform.loaders.files import Source
from kgplatform.loaders.markup import html_content
from kgplatform.loaders.office import packed

# Where another writer's words begin
_QUOTED = re.compile(r"^(?:>|-{2,}.{0,40}-{2,}\s*$|From: |.{0,200}\b(?:wrote|forwarded message):\s*$)", re.M | re.I)


def messages(source: Source) -> Iterator[bytes]:
    if source.format == "mail":
        yield packed(source).getvalue()
        return
    with source.open(binary=True) as file, NamedTemporaryFile() as copy:  # mailbox takes only a plain file
        shutil.copyfileobj(file, copy)
        copy.flush()
        with closing(mailbox.mbox(copy.name)) as box:
            if not box:
                source.skip("a mailbox with no message", 1)
            yield from map(box.get_bytes, box.iterkeys())


def mail_content(source: Source, data: bytes) -> Content:
    try:
        message: EmailMessage = email.message_from_bytes(data, policy=email.policy.default)
        body = message.get_body(("plain", "html"))
        text = str(body.get_content()).replace("\r\n", "\n") if body else ""
        headers = {name: str(message[name]) for name in ("from", "to", "cc", "subject", "date") if message[name]}
    except LookupError, ValueError:
        raise UnreadableError("a damaged message, or one in an unknown character set") from None
    for part in message.iter_attachments():
        source.skipped.add("an attachment; save it as a file to have it read", f"{source.name} {part.get_filename()!a}")
    if body and body.get_content_subtype() == "html":
        blocks = html_content(re.sub(r"(?i)<blockquote[^>]*>", r"\g<0>&gt; ", text)).blocks
    else:
        blocks = [Block(text)]
    date = None
    with suppress(ValueError):
        date = parsedate_to_datetime(headers.pop("date", "")).date()
    title, (name, _) = headers.pop("subject", None), parseaddr(headers.get("from", ""))
    writer = " ".join(reversed(name.split(", "))) or None
    return Content(list(_signed(blocks, writer)), title, date, tuple(headers.items()))


def _signed(blocks: list[Block], writer: str | None) -> Iterator[Block]:
    """The sender is the speaker, up to the first quotation."""
    for text, setting in blocks:
        cut = quoted.start() if (quoted := _QUOTED.search(text)) else len(text)
        yield Block(text[:cut], setting._replace(speaker=writer))
        if quoted:
            writer = ""
            yield Block(text[cut:], setting._replace(speaker=writer))
