"""`kgp graphs`."""

from typing import Any

import click

from kgplatform.api import Platform
from kgplatform.cli import options
from kgplatform.cli.status import show_run
from kgplatform.core.settings import GRAPH_METHODS, GraphSettings


@click.group()
def graphs() -> None:
    """Entailment graphs between typed relations."""


@graphs.command(context_settings={"show_default": True})
@click.option("--method", type=click.Choice(GRAPH_METHODS), default=GraphSettings.method)
@click.option(
    "--k", type=click.IntRange(1), default=GraphSettings.k, help="The best-scoring relations that augment a mention."
)
@click.option(
    "--alpha",
    type=click.FloatRange(0, 1),
    default=GraphSettings.alpha,
    help="The weight of those that were not observed.",
)
@click.option(
    "--threshold",
    type=click.FloatRange(0, 1),
    default=GraphSettings.threshold,
    help="The least chain score of an edge.",
)
@click.option(
    "--nli-budget",
    type=click.IntRange(0),
    default=GraphSettings.nli_budget,
    help="Pairs for the NLI model to judge; 0 keeps the chain's scores.",
)
@options.nli
@options.match
@options.with_platform
def build(platform: Platform, as_json: bool, **settings: Any) -> None:
    """Learn which relations entail which, and write ENTAILS edges."""
    show_run(platform.build_graphs(**settings), as_json)
