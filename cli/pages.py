"""A report as a file: an image of its plots, or an HTML page that holds everything and loads nothing."""

import base64
import datetime
import io
from collections.abc import Iterable, Mapping, Sequence
from html import escape
from importlib.metadata import version
from pathlib import Path
from typing import Any

from matplotlib import rc_context
from matplotlib.figure import Figure

from kgplatform.cli.output import is_numeric, plain
from kgplatform.cli.parts import Plot, Report, Table
from kgplatform.runtime.files import replacing

_PAGE = """<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<title>{title}</title>
<style>
body {{ font: 15px/1.5 system-ui, sans-serif; color: #1f2328; max-width: 64rem; margin: 2rem auto; padding: 0 1rem }}
h2 {{ font-size: 1.1rem; margin-top: 2rem }}
table {{ border-collapse: collapse; font-variant-numeric: tabular-nums }}
th, td {{ padding: .3rem .8rem; border-bottom: 1px solid #d1d9e0; text-align: left; overflow-wrap: anywhere }}
.number {{ text-align: right }}
img {{ display: block; max-width: 100%; margin-top: 2rem }}
footer {{ margin-top: 2rem; color: #59636e }}
</style>
</head>
<body>
<h1>{title}</h1>
{body}
<footer>{footer}</footer>
</body>
</html>
"""


def save_page(report: Report, given: Mapping[str, Any], path: Path, overwrite: bool) -> None:
    """`given` holds the command's options, which the page lists so that the result can be had again."""
    chosen = [
        (name, str(value) if type(value) in (int, float) else value)
        for name, value in given.items()
        if value not in (None, (), {})
    ]
    parts = [*report.parts, *([Table("Options", ["option", "value"], chosen)] if chosen else [])]
    footer = f"kgplatform {version('kgplatform')}, {datetime.date.today()}"
    page = _PAGE.format(title=_text(report.title), body="\n".join(map(_html, parts)), footer=footer)
    with replacing(path, overwrite) as scratch:
        scratch.write_text(page, "utf-8", "backslashreplace")


def save_image(plots: Sequence[Plot], path: Path, overwrite: bool) -> None:
    with replacing(path, overwrite) as scratch:
        scratch.write_bytes(_image(plots, path.suffix[1:].lower()))


def _html(part: Table | Plot | str) -> str:
    if isinstance(part, str):
        return f"<p>{_text(part)}</p>"
    if isinstance(part, Plot):
        data = base64.b64encode(_image([part], "svg")).decode()
        return f'<img alt="{_text(part.title)}" src="data:image/svg+xml;base64,{data}">'
    classes = [' class="number"' * is_numeric(row[i] for row in part.rows) for i in range(len(part.columns))]

    def line(tag: str, cells: Iterable[Any]) -> str:
        found = (f"<{tag}{class_}>{_text(cell)}</{tag}>" for class_, cell in zip(classes, cells, strict=True))
        return f"<tr>{''.join(found)}</tr>"

    heading = f"<h2>{_text(part.title)}</h2>\n" if part.title else ""
    return "\n".join(
        [f"{heading}<table>", line("th", part.columns), *(line("td", row) for row in part.rows), "</table>"]
    )


def _text(value: Any) -> str:
    return escape(plain(value))


def _image(plots: Sequence[Plot], format_: str) -> bytes:
    with rc_context({"text.parse_math": False}):  # a dollar sign in a name is a dollar sign
        figure = Figure(figsize=(7.5, 4.8 * len(plots)), layout="constrained")
        for row, plot in enumerate(plots, 1):
            axes = figure.add_subplot(len(plots), 1, row, title=plain(plot.title), xlabel=plot.x, ylabel=plot.y)
            lines = [axes.plot(xs, ys, marker="o" * (len(xs) < 20))[0] for xs, ys in plot.lines.values()]
            axes.legend(lines, [plain(name) for name in plot.lines], fontsize="small")
            axes.set(xlim=plot.x_range, ylim=plot.y_range)
            axes.grid(alpha=0.3)
        figure.savefig(image := io.BytesIO(), format=format_, dpi=150)
    return image.getvalue()
