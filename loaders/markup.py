"""The running text of HTML and Markdown."""

import re

_NOT_PROSE = "script, style, noscript, template, nav, footer, aside, select, pre, svg, iframe, button, del, s, [hidden]"
_HEADINGS = "h1, h2, h3, h4, h5, h6"
_BLOCKS = "p, div, li, dt, dd, td, th, blockquote, section, article, header, main, figcaption, caption, address, hr"
_BREAK = "\x1e"


def html_text(html: str) -> tuple[str | None, str]:
    """The title and the paragraphs. Headings are left out with the page's furniture: they overstate."""
    from selectolax.lexbor import LexborHTMLParser

    page = LexborHTMLParser(re.sub(r"(?i)(<br\s*/?>\s*){2,}", "<hr>", html))
    heading = page.css_first("title") or page.css_first("h1")
    title = " ".join(heading.text().split()) if heading else None
    for node in reversed(page.css(f"{_NOT_PROSE}, {_HEADINGS}")):
        node.replace_with(_BREAK if node.tag not in ("del", "s") else "")
    for node in page.css("br"):
        node.replace_with(" ")
    for node in page.css(_BLOCKS):
        node.insert_before(_BREAK)
        node.insert_after(_BREAK)
    paragraphs = (" ".join(block.split()) for block in (page.body.text() if page.body else "").split(_BREAK))
    return title or None, "\n\n".join(filter(None, paragraphs))


def markdown_text(markdown: str) -> tuple[str | None, str]:
    from markdown_it import MarkdownIt

    body = re.sub(r"\A---\n.*?\n---\n", "", markdown, count=1, flags=re.DOTALL)  # front matter
    return html_text(MarkdownIt().enable(["table", "strikethrough"]).render(body))
