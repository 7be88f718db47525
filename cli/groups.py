"""The command, and its groups that span subjects. Each subject's modules add their own commands to these."""

import sys
from pathlib import Path

import click

from kgplatform.cli import options
from kgplatform.cli.output import plain
from kgplatform.runtime.errors import KgpError


class _Kgp(click.Group):
    def invoke(self, context: click.Context) -> None:
        try:
            super().invoke(context)
            sys.stdout.flush()  # here, where a failure is reported
        except BrokenPipeError:
            raise  # click ends quietly, as `kgp ... | head` needs
        except (KgpError, OSError) as error:
            raise click.ClickException(" ".join(plain(error).splitlines())) from error


@click.group(cls=_Kgp, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 120})
@click.option(
    "--home",
    type=click.Path(file_okay=False, path_type=Path),
    help="The project's folder. Default: KGP_HOME, or your data folder.",
)
@click.option("--ray-address", metavar="HOST:PORT", help="A Ray cluster, for parsing, encoding and graph building.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON Lines only. Every command takes this too.")
@options.device
@click.version_option(package_name="kgplatform")
def kgp(home: Path | None, ray_address: str | None, as_json: bool) -> None:
    """Text in, scored knowledge graph in Neo4j, answers out."""


@kgp.group()
def ingest() -> None:
    """Load files. A repeat changes nothing."""


@kgp.group()
def train() -> None:
    """Train a model. An interrupted run resumes."""


@kgp.group("eval")
def evaluate() -> None:
    """Measure a stage on held-out data. No evaluation changes what answers questions."""


@kgp.group()
def export() -> None:
    """Write the store's content to files.

    A table's file ends in .parquet, .csv, .tsv or .jsonl. Text formats may add .gz, .bz2, .xz or .zst.
    """
