"""The passages of HTML and Markdown."""

import re
from collections.abc import Iterator
from typing import Any

from kgplatform.corpus.records import HEADING, Block, Setting
from kgplatform.loaders.content import Content, raised, table_blocks

_FURNITURE = frozenset("script style noscript template nav footer aside select pre svg iframe button".split())
_UNREAD = frozenset("del s strike rt".split())
_HEADINGS = frozenset("h1 h2 h3 h4 h5 h6 caption".split())
_BLOCKS = frozenset(
    "p div li dt dd td th tr table ul ol blockquote section article header main figcaption address hr".split()
)
_UNSEEN = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden|line-through|font-size\s*:\s*0(?![.\d])", re.I)
_STYLE_RULE = re.compile(r"(?<![^{}])([^{}]*+)\{([^{}]*+)\}")
_CONDITIONAL = re.compile(r"@media[^{]*\{(?:[^{}]*\{[^{}]*\})*\s*\}|/\*.*?\*/", re.DOTALL)
_SIMPLE_SELECTOR = re.compile(r"[a-z]*[.#][A-Za-z_][\w-]*", re.ASCII)
_MARKED_UP = re.compile(r"</(?:p|div|span|a|b|i|em|strong|li|td|h\d|del|s|sup|u|font)>|<br ?/?>|<p>", re.I)


def html_content(html: str) -> Content:
    """What a reader of the page sees and is meant to believe: nothing hidden or struck, and no furniture."""
    from selectolax.lexbor import LexborHTMLParser

    page = LexborHTMLParser(re.sub(r"(?i)(<br\s*/?>\s*){2,}", "<hr>", html))
    heading = page.css_first("title") or page.css_first("h1")
    title = " ".join(heading.text().split()) if heading else None
    styles = _CONDITIONAL.sub("", "".join(node.text() for node in page.css("style")))
    unseen = (names for names, rule in _STYLE_RULE.findall(styles) if _UNSEEN.search(rule))
    selectors = [name.strip() for names in unseen for name in names.split(",")]
    for node in page.css(", ".join(["[hidden]", *filter(_SIMPLE_SELECTOR.fullmatch, selectors)])):
        node.attrs["style"] = "display: none"
    return Content(list(_blocks(page.body)) if page.body else [], title or None)


def markdown_content(markdown: str) -> Content:
    from markdown_it import MarkdownIt

    body = re.sub(r"\A---\n.*?\n---\n", "", markdown, count=1, flags=re.DOTALL)  # front matter
    return html_content(MarkdownIt().enable(["table", "strikethrough"]).render(body))


def cell_blocks(text: str) -> list[Block]:
    """The passages of a table's cell if it holds HTML, as exports of posts do, and otherwise none."""
    return html_content(re.sub(r"\n\s*\n", "<hr>", text)).blocks if "<" in text and _MARKED_UP.search(text) else []


def _blocks(root: Any, tables: bool = True) -> Iterator[Block]:
    """With a stack, since pages nest deeper than Python recurses. None stands for the end of a block."""
    words: list[str] = []
    stack = [None, *reversed(list(root.iter(include_text=True)))]
    while stack:
        node = stack.pop()
        tag = node.tag if node is not None else "hr"
        if node is not None and tag == "-text":
            words.append(node.text_content)
            continue
        if node is not None and (not node.is_element_node or _is_unread(node, words)):
            continue
        if tag in _BLOCKS or tag in _HEADINGS or tag in _FURNITURE:
            if text := " ".join("".join(words).split()):
                yield Block(text)
            words.clear()
        if node is None or tag in _FURNITURE:
            continue
        if tables and tag in _HEADINGS:
            yield from (block._replace(setting=Setting(HEADING)) for block in _blocks(node, False))
        elif tables and tag == "table" and (rows := _rows(node)):
            stack += node.css("caption")[:1]
            yield from table_blocks(rows)
        else:
            words += " " if tag == "br" else "^" * (tag == "sup" and raised(node.text(), "0").startswith("^"))
            stack += [*[None] * (tag in _BLOCKS), *reversed(list(node.iter(include_text=True)))]


def _is_unread(node: Any, before: list[str]) -> bool:
    if node.tag == "sup" and not raised(node.text(), "".join(before[-1:])):
        return True
    return node.tag in _UNREAD or bool(_UNSEEN.search(node.attributes.get("style") or ""))


def _rows(table: Any) -> list[list[str]]:
    """The cells of a table of data, and nothing for one that lays out a page."""
    if len(table.css("table")) > 1 or table.css_first("h1, h2, h3, td p + p"):
        return []
    seen = (row for row in table.css("tr") if not _is_unread(row, []))
    return [[text for cell in row.iter() if cell.tag in ("td", "th") for text in _cell(cell)] for row in seen]


def _cell(cell: Any) -> list[str]:
    text = "" if _is_unread(cell, []) else " ".join(block.text for block in _blocks(cell, False))
    span = cell.attributes.get("colspan") or ""
    return [text, *[""] * (int(span) - 1 if re.fullmatch(r"[0-9]{1,2}", span) else 0)]
