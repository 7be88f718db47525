"""NLTK's subset of Reuters-21578: a file an article, with its title on the first line."""

import html
import re
from collections.abc import Iterator
from pathlib import Path

from kgplatform.corpus.records import Document


def read_reuters(folder: Path) -> Iterator[Document]:
    for path in sorted(folder.glob("t*/*"), key=lambda path: int(path.name)):
        title, _, text = html.unescape(path.read_text("latin-1")).partition("\n")
        text = re.sub(r"(?m)^  ", "", text)  # every line is indented, and the first of a paragraph further
        yield Document(f"reuters:{path.name}", text, title.strip(), "Reuters", place=f"reuters/{path.name}")
