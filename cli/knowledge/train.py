"""`kgp train knowledge` and `kgp train nli`."""

from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any

import click

from kgplatform.api import Platform
from kgplatform.cli import options
from kgplatform.cli.groups import train
from kgplatform.cli.operations.status import show_run
from kgplatform.knowledge.settings import EMBEDDINGS, NLI_PRESETS, PAPER_SETUPS
from kgplatform.runtime.settings import read_settings

_files = click.argument("paths", metavar="[FILE]...", nargs=-1)
_preset = click.option("--preset", type=click.Choice(NLI_PRESETS), default="default", help="paper: as published.")
_setup = click.option("--setup", type=click.Choice(["all", *PAPER_SETUPS]), help="Which sources to use. Default: all.")
checkpoint = click.option("--checkpoint", help="The model to start from: a Hugging Face name or a folder.")


def with_training(command: Callable[..., Any]) -> options.Command:
    """The options on NLI files and on training. What is not given is left out, and flags win over `--config`."""

    @click.option("--labels", metavar="A,B,C", help="What the labels 0, 1 and 2 mean. Default: read from the file.")
    @click.option("--limit", type=click.IntRange(1), help="Train on only so many pairs, drawn at random.")
    @click.option("--encoder", help="Of the pair encoder: a Hugging Face name or a folder.")
    @click.option("--epochs", type=int)
    @click.option("--seed", type=int)
    @click.option("--config", type=click.Path(path_type=Path), help="A TOML file of settings.")
    @click.option("--set", "assignments", metavar="KEY=VALUE", multiple=True, help="Any other setting.")
    @options.with_reading
    @wraps(command)
    def run(config: Path | None, assignments: tuple[str, ...], labels: str | None, **flags: Any) -> None:
        settings = {**(read_settings(config) if config else {}), **options.values_of(assignments)}
        if taken := settings.keys() & {
            "paths",
            "labels",
            "reading",
            "preset",
            "train",
            "seeds",
            "as_json",
            "platform",
            "html",
            "plot",
            "overwrite",
        }:
            raise click.UsageError(f"{min(taken)} is no setting.")
        given = {name: value for name, value in flags.items() if value is not None or name in ("html", "plot")}
        command(**{**settings, **given}, labels=labels.split(",") if labels else None)

    return run


@train.command()
@_files
@_preset
@_setup
@click.option("--method", type=click.Choice(EMBEDDINGS), help="Default: pairs, the pair encoder.")
@click.option("--score-all", is_flag=True, default=None, help="Score every RELATED edge, not only those trained on.")
@with_training
@options.with_platform
def knowledge(platform: Platform, as_json: bool, paths: tuple[str, ...], **how: Any) -> None:
    """Train knowledge embeddings, on the pairs found in NLI files or else on a sample of the store."""
    show_run(platform.train_knowledge(*paths, **how), as_json)


@train.command()
@_files
@_preset
@_setup
@checkpoint
@click.option("--knowledge", type=click.Choice([*EMBEDDINGS, "none"]), help="transe and none are the baselines.")
@click.option("--fine-tune/--frozen", default=None, help="Whether the checkpoint's own weights are trained too.")
@with_training
@options.with_platform
def nli(platform: Platform, as_json: bool, paths: tuple[str, ...], **how: Any) -> None:
    """Train the NLI model to use knowledge. It needs no file: it makes examples from what is stored."""
    show_run(platform.train_nli(*paths, **how), as_json)
