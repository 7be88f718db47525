"""`kgp train links`, `conve` and `tucker`."""

from pathlib import Path
from typing import Any

import click

from kgplatform.api import Platform
from kgplatform.cli import options
from kgplatform.cli.groups import train
from kgplatform.cli.operations.status import show_run
from kgplatform.links.settings import MODELS

_PATH = click.Path(path_type=Path)


def _trains(name: str, models: tuple[str, ...], summary: str) -> click.Command:
    @train.command(name, help=summary)
    @click.option("--data", type=_PATH, help="Train from a file of `kgp export mentions`, with no database.")
    @click.option("--output", type=_PATH, help="With --data: the folder to put the model in.")
    @click.option("--load", type=_PATH, help="Train nothing: make current the models that --output holds.")
    @options.with_settings
    @options.with_platform
    def command(
        platform: Platform,
        as_json: bool,
        data: Path | None,
        output: Path | None,
        load: Path | None,
        preset: str | None,
        settings: dict[str, Any],
        chosen: tuple[str, ...] = (),
    ) -> None:
        if bool(data) != bool(output) or (data and load):
            raise click.UsageError("Give --data and --output together, and without --load.")
        for model in chosen or models:
            if load:
                run = platform.load_links(load / model)
            elif data and output:
                run = platform.train_links_apart(data, output / model, model, preset or "default", **settings)
            else:
                run = platform.train_links(model, preset or "default", **settings)
            show_run(run, as_json)

    return command


_links = _trains("links", ("cooce", "default"), "Train the contextual link predictors: COOCE, and the default.")
click.option("--model", "chosen", type=click.Choice(MODELS), multiple=True, help="Train only this one.")(_links)
_trains("conve", ("conve",), "Train ConvE, which needs no sentences.")
_trains("tucker", ("tucker",), "Train TuckER, which needs no sentences.")
