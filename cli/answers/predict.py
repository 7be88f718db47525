"""`kgp predict`."""

from typing import Any

import click

from kgplatform.answers.settings import PredictSettings
from kgplatform.api import Platform
from kgplatform.cli import options
from kgplatform.cli.groups import kgp
from kgplatform.cli.operations.status import show_run
from kgplatform.links.settings import MODELS


@kgp.command(context_settings={"show_default": True})
@click.option("--model", type=click.Choice(MODELS), default=PredictSettings.model)
@click.option(
    "--beta",
    type=click.FloatRange(0, 1),
    default=PredictSettings.beta,
    help="The model's weight in its mixture with the graph.",
)
@click.option(
    "--threshold",
    type=click.FloatRange(0, 1),
    default=PredictSettings.threshold,
    help="The least probability of a link.",
)
@click.option(
    "--per-fact",
    type=click.FloatRange(0),
    default=PredictSettings.per_fact,
    help="Links to consider for each stated fact.",
)
@click.option(
    "--check/--no-check",
    default=PredictSettings.check,
    help="Keep only links that the NLI model finds in their evidence.",
)
@options.nli
@options.match
@click.option("--touched", is_flag=True, help="Only the pairs whose mentions have changed since the last predict.")
@options.with_platform
def predict(platform: Platform, as_json: bool, **settings: Any) -> None:
    """Write predicted links, and score the stated facts."""
    show_run(platform.predict(**settings), as_json)
