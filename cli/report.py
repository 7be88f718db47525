"""An evaluation's result, described once and shown as JSON, in the terminal, as an image or as an HTML page."""

import sys
from collections.abc import Callable, Iterable
from functools import wraps
from itertools import cycle
from pathlib import Path
from typing import Any

import click

from kgplatform.api import Platform
from kgplatform.cli import options
from kgplatform.cli.output import console, plain, print_json, print_table, say
from kgplatform.cli.parts import Plot, Report, Table
from kgplatform.runtime.errors import InputError
from kgplatform.runtime.files import check_target

_FILE = click.Path(dir_okay=False, path_type=Path)


def with_report(command: Callable[..., Report]) -> options.Command:
    """In place of `with_platform`, for a command that takes the platform and returns a report."""

    @click.option("--html", type=_FILE, help="Also save the report as one self-contained page.")
    @click.option("--plot", type=_FILE, help="Also save the plots as an image: PNG, SVG or PDF.")
    @options.overwrite
    @options.with_platform
    @wraps(command)
    def run(
        platform: Platform, as_json: bool, html: Path | None, plot: Path | None, overwrite: bool, **given: Any
    ) -> None:
        _check(html, (".html", ".htm"), overwrite)
        _check(plot, (".png", ".svg", ".pdf"), overwrite)
        report = command(platform, **given)
        if html or plot:
            from kgplatform.cli import pages

            if html:
                pages.save_page(report, given, html, overwrite)
            if plot and report.plots:
                pages.save_image(report.plots, plot, overwrite)
            elif plot:
                say(f"This result has no plot, so {plot} was not written.", "yellow", stderr=True)
        if as_json:
            print_json(report.rows)
        else:
            show(report.parts)

    return run


def show(parts: Iterable[Table | Plot | str]) -> None:
    """Plots are drawn on a terminal only, so that piped output stays plain."""
    for part in parts:
        if isinstance(part, Table):
            print_table(part.columns, part.rows, part.title)
        elif isinstance(part, str):
            say(f"\n{part}")
        elif sys.stdout.isatty():
            _draw(part)


def _draw(plot: Plot) -> None:
    import plotext
    from rich.text import Text

    figure = plotext.figure.clear().theme("colorless")
    figure.plot_size(min(console().width, 100), 24)
    colours = cycle(("blue", "red", "green", "magenta", "cyan", "orange", "gray"))
    for (name, (xs, ys)), colour in zip(plot.lines.items(), colours, strict=False):
        figure.draw(
            figure.signal(list(xs), list(ys), marker=plotext.marker("braille", colour)).lines().label(plain(name))
        )
    for axis, label, limits in (("x", plot.x, plot.x_range), ("y", plot.y, plot.y_range)):
        figure.label(plain(label), axis).ruler(axis).lim(*limits or ())
    say(f"\n{plot.title}", "bold")
    console().print(Text.from_ansi(figure.build().string()), soft_wrap=True)


def _check(path: Path | None, suffixes: tuple[str, ...], overwrite: bool) -> None:
    """Now, and not after an hour of evaluation. A bad name is wrong usage, and a file in the way is a failure."""
    if path:
        try:
            check_target(path, suffixes, overwrite=True)
        except InputError as error:
            raise click.UsageError(str(error)) from error
        check_target(path, None, overwrite)
