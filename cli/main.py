"""The `kgp` command."""

import atexit
import gc
import os
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

import click

from kgplatform.cli import build, completion, options
from kgplatform.cli.answers import ask, predict
from kgplatform.cli.corpus import extract, ingest
from kgplatform.cli.entailment import entails, graphs
from kgplatform.cli.knowledge import evaluate as eval_nli
from kgplatform.cli.knowledge import ingest as knowledge
from kgplatform.cli.knowledge import nli
from kgplatform.cli.knowledge import train as train_nli
from kgplatform.cli.links import evaluate, train
from kgplatform.cli.operations import db, export, query, status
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


for _command in (
    build.build, build.demo, ingest.ingest, ingest.remove, extract.extract, train.train, graphs.graphs,
    predict.predict, ask.ask, query.query, status.status, evaluate.evaluate, export.export, db.db,
    entails.entails, nli.nli, nli.lookup, knowledge.fetch, completion.completion,
):  # fmt: skip
    kgp.add_command(_command)
for _command in (knowledge.conceptnet, knowledge.ppdb, knowledge.wordnet, knowledge.knowledge):
    ingest.ingest.add_command(_command)
for _command in (train_nli.knowledge, train_nli.nli):
    train.train.add_command(_command)
evaluate.evaluate.add_command(eval_nli.nli)


def main() -> None:
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    os.environ.setdefault("HF_HUB_VERBOSITY", "error")
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    gc.set_threshold(50_000)  # importing torch makes a million objects, and no garbage
    status: Any = 1
    atexit.register(lambda: _leave(status))  # before the libraries register their clean-ups, so it runs after them
    try:
        kgp()
    except SystemExit as end:
        status = end.code
        raise


def _leave(status: int) -> None:
    """Without taking the interpreter apart, which takes over a second once torch is loaded."""
    with suppress(OSError):
        sys.stdout.flush()
    os._exit(status)
