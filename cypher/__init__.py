"""Every Cypher statement. A file is one topic of a subject, and `// name: x` starts the statement `topic.x`.

Look-ups carry the hint `USING INDEX SEEK`. An index's statistics lag behind a load, and the planner takes one that it
believes to be empty as free to scan, for every row. The statements of an ingest then have one good plan at any size,
and `replan=skip` saves planning them again as the store grows.
"""

import re
from functools import cache
from pathlib import Path

_FOLDER = Path(__file__).parent
STYLE_SHEET = _FOLDER / "operations" / "style.grass"
TOPICS = {path.stem: path for path in _FOLDER.glob("*/*.cypher")}


@cache
def statements(topic: str) -> dict[str, str]:
    """The statements of one file by name, in the file's order."""
    _, *pieces = re.split(r"^// name: (\w+)\n", TOPICS[topic].read_text("utf-8"), flags=re.MULTILINE)
    return {name: text.strip().removesuffix(";") for name, text in zip(pieces[::2], pieces[1::2], strict=True)}


def statement(name: str) -> str:
    """With its language named, since a server of the user's own may default to another."""
    topic, _, name = name.partition(".")
    return f"CYPHER 5 {statements(topic)[name].removeprefix('CYPHER ')}"
