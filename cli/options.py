"""What commands share: the open platform, `--json`, and groups of options."""

import os
import tomllib
import warnings
from collections.abc import Callable
from functools import wraps
from importlib import import_module
from pathlib import Path
from typing import Any

import click

from kgplatform.api import Platform
from kgplatform.cli.progress import Bars
from kgplatform.links.settings import PRESETS, LinkSettings
from kgplatform.runtime.errors import KgpWarning
from kgplatform.runtime.reading import FORMATS, Reading
from kgplatform.runtime.settings import CAREFUL_NLI, DEFAULT_JUDGE, DEFAULT_PIPELINE, read_settings
from kgplatform.runtime.startup import without

type Command = Callable[..., Any]

files = click.argument("paths", metavar="FILE...", nargs=-1, required=True, type=click.Path(readable=False))
target = click.argument("path", metavar="FILE", type=click.Path(dir_okay=False, path_type=Path))
overwrite = click.option("--overwrite", is_flag=True, help="Replace the file if it exists.")
pipeline = click.option(
    "--pipeline", default=DEFAULT_PIPELINE, show_default=True, help="A spaCy pipeline: a name or a folder."
)
aliases = click.option(
    "--aliases",
    metavar="FILE",
    type=click.Path(readable=False),
    help="A table of name, with alias or type. It replaces any stored before.",
)
nli, careful_nli = (
    click.option("--nli", default=name, show_default=True, help="An NLI model: a Hugging Face name or a folder.")
    for name in (DEFAULT_JUDGE, CAREFUL_NLI)
)
match = click.option("--match", metavar="CYPHER", help="A query that returns the entity pairs to augment.")


def _use_device(context: click.Context, _: click.Parameter, name: str | None) -> None:
    if name:
        before = os.environ.get("KGP_DEVICE", "")
        os.environ["KGP_DEVICE"] = name
        context.call_on_close(lambda: os.environ.update(KGP_DEVICE=before))


device = click.option(
    "--device",
    metavar="auto|cpu|cuda[:N]",
    callback=_use_device,
    expose_value=False,
    help="Where models run. Default: KGP_DEVICE, or a GPU if there is one.",
)


def with_origins(command: Command) -> Command:
    """What to do with the documents that a file or folder has lost."""
    sync = click.option(
        "--sync", is_flag=True, help="Remove the stored documents that these files or folders have lost."
    )
    return sync(click.option("--keep", is_flag=True, help="Keep them.")(command))


def scope(command: Command) -> Command:
    """Which documents may answer."""
    for option in (
        click.option(
            "--where",
            metavar="COLUMN=VALUE",
            multiple=True,
            callback=lambda _, __, given: texts_of(given),
            help="Only documents with this value in a column of their table.",
        ),
        click.option("--source", help="Only documents with this source."),
        click.option("--until", metavar="DATE", help="Only documents up to this day, month or year."),
        click.option("--since", metavar="DATE", help="Only documents from this day, month or year on."),
    ):
        command = option(command)
    return command


def with_text(command: Command) -> Command:
    """The options of an ingest of text."""
    for option in (
        click.option("--prefix-ids", is_flag=True, help="Put the file's path before each row's id."),
        click.option("--replace", is_flag=True, help="Let a row take an id that another file holds with other text."),
        with_origins,
        aliases,
        click.option("--pipeline", help=f"A spaCy pipeline. Default: the home's last, or {DEFAULT_PIPELINE}."),
    ):
        command = option(command)
    return command


def with_platform(command: Command) -> Command:
    """Hand the command the platform and whether to print JSON."""

    @click.option("--json", "as_json", is_flag=True, help="Print JSON Lines only.")
    @device
    @wraps(command)
    def run(as_json: bool, **options: Any) -> None:
        shared = click.get_current_context().find_root().params
        with without("pandas", "pyarrow"):
            import_module("kgplatform.store.connection")
        with (
            warnings.catch_warnings(action="ignore", category=KgpWarning),  # the reports say the same
            Platform(shared["home"], Bars(), shared["ray_address"]) as platform,
        ):
            command(platform, as_json or shared["as_json"], **options)

    return run


def with_reading(command: Command) -> Command:
    """Gather the options on how files are read into `reading`."""

    @click.option("--format", "format_", type=click.Choice(FORMATS), help="Default: told from the file's name.")
    @click.option("--encoding", default=Reading.encoding, help="Default: UTF-8.")
    @click.option("--text-column", default=Reading.text_column, show_default=True, help="A table's column of text.")
    @click.option("--day-first/--month-first", default=None, help="How to read a date such as 01/02/2024.")
    @wraps(command)
    def run(format_: str | None, encoding: str, text_column: str, day_first: bool | None, **options: Any) -> None:
        command(reading=Reading(format_, encoding, text_column, day_first), **options)

    return run


def with_settings(command: Command) -> Command:
    """Gather a link predictor's settings into `preset` and `settings`. Flags win over the file."""

    @click.option("--preset", type=click.Choice(PRESETS), help="Default: cpu, or gpu where there is one.")
    @click.option("--config", type=click.Path(path_type=Path), help="A TOML file of settings.")
    @click.option("--encoder", help="A Hugging Face name or a folder.")
    @click.option("--fine-tune/--frozen", default=None, help="Whether the encoder is trained too.")
    @click.option("--epochs", type=int, help="The most to train for.")
    @click.option("--seed", type=int, help="Decides the split and the training.")
    @click.option("--set", "assignments", metavar="KEY=VALUE", multiple=True, help="Any other setting.")
    @wraps(command)
    def run(config: Path | None, assignments: tuple[str, ...], **options: Any) -> None:
        flags = {name: options.pop(name) for name in ("encoder", "fine_tune", "epochs", "seed")}
        given = {name: value for name, value in flags.items() if value is not None}
        written = read_settings(config, LinkSettings()) if config else {}
        command(settings={**written, **values_of(assignments), **given}, **options)

    return run


def values_of(assignments: tuple[str, ...]) -> dict[str, Any]:
    """Each value as TOML reads it, or else as text."""
    values = {}
    for key, text in texts_of(assignments).items():
        try:  # in an array, so that what follows a number, as in `1 #2`, is no comment
            [values[key]] = tomllib.loads(f"value = [{text}]")["value"]
        except ValueError:
            values[key] = text
    return values


def texts_of(assignments: tuple[str, ...]) -> dict[str, str]:
    if bare := [assignment for assignment in assignments if "=" not in assignment]:
        raise click.UsageError(f"Expected KEY=VALUE, not {bare[0]}.")
    return dict(assignment.split("=", 1) for assignment in assignments)
