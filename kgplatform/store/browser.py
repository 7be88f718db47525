"""What Neo4j Browser is given: the style sheet, and the saved queries as its favourites."""

import json
import re
from pathlib import Path
from zipfile import ZipFile

from kgplatform.cypher import STYLE_SHEET
from kgplatform.runtime.files import replacing
from kgplatform.store.saved import PARAMETER, SavedQuery, saved_queries


def style_command() -> str:
    """Browser's command that applies the style sheet, on one line, for the server to hand it when it connects."""
    rules = {
        selector: {key: value.strip('"') for key, value in re.findall(r"([\w-]+): (.*);", body)}
        for selector, body in re.findall(r"^(\S+) \{$(.*?)^\}", STYLE_SHEET.read_text("utf-8"), re.M | re.S)
    }
    return f"style {json.dumps(rules)}"


def for_browser(query: SavedQuery) -> str:
    """Defaults are written in, since Browser has none. It asks for the other parameters, and titles by the comment."""

    def written(match: re.Match[str]) -> str:
        return match[0] if (default := query.parameters[match[1]]) is None else json.dumps(default)

    return f"// {query.name}\n// {query.description}\n{PARAMETER.sub(written, query.cypher)}"


def write_browser_files(folder: Path) -> tuple[Path, Path]:
    """The saved queries and the style sheet, each as a file that Browser imports when it is dropped on the page."""
    favourites, style = folder / "kgplatform-queries.zip", folder / "kgplatform.grass"
    with replacing(favourites) as scratch, ZipFile(scratch, "w") as archive:
        for query in saved_queries().values():
            archive.writestr(f"kgplatform/{query.name}.cypher", for_browser(query))
    with replacing(style) as scratch:
        scratch.write_bytes(STYLE_SHEET.read_bytes())
    return favourites, style
