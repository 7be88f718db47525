"""`kgp predict`."""

import shlex
from dataclasses import fields
from typing import Any

import click
from click.core import ParameterSource

from kgplatform.answers.settings import PredictSettings, RelationSettings
from kgplatform.api import Platform
from kgplatform.cli import options
from kgplatform.cli.groups import kgp
from kgplatform.cli.operations.status import show_run
from kgplatform.cli.output import say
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
@click.option("--relation", metavar="TEXT", help="Read the text for every pair that this relation holds of.")
@click.option("--subject-type", metavar="TYPE", help="With --relation: only subjects of this type.")
@click.option("--object-type", metavar="TYPE", help="With --relation: only objects of this type.")
@click.option(
    "--least-yield",
    type=click.FloatRange(0, 1),
    default=RelationSettings.least_yield,
    help="With --relation: read an entity's passages if they have this chance of a pair; 0 reads all.",
)
@options.nli
@options.match
@click.option("--touched", is_flag=True, help="Only the pairs whose mentions have changed since the last predict.")
@options.with_platform
def predict(platform: Platform, as_json: bool, **settings: Any) -> None:
    """Write predicted links, and score the stated facts; or find all pairs of one relation."""
    relation, source = settings["relation"], click.get_current_context().get_parameter_source
    own = {"touched", *(field.name for field in fields(PredictSettings if relation is None else RelationSettings))}
    given = {name: value for name, value in settings.items() if source(name) != ParameterSource.DEFAULT}
    if other := sorted(given.keys() - own):
        raise click.UsageError(
            f"--{other[0].replace('_', '-')} {'needs' if relation is None else 'does not go with'} --relation."
        )
    show_run(platform.predict(**given), as_json)
    if relation and not as_json:
        say(f'`kgp ask "?" {shlex.quote(relation)} "?"` lists the pairs.', "dim", stderr=True)
