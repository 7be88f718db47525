"""`kgp graphs`, `kgp ingest graph` and `kgp export sim`."""

from itertools import groupby
from typing import TYPE_CHECKING, Any

import click
from rich.text import Text
from rich.tree import Tree

from kgplatform.api import Platform
from kgplatform.cli import options
from kgplatform.cli.groups import export, ingest, kgp
from kgplatform.cli.operations.status import show_run
from kgplatform.cli.output import console, plain, print_json, say
from kgplatform.entailment.settings import GRAPH_METHODS, IMPORTED, GraphSettings
from kgplatform.runtime.settings import CAREFUL_NLI
from kgplatform.runtime.values import as_dict

if TYPE_CHECKING:
    from kgplatform.entailment.show_graph import Neighbour

_SHARE = click.FloatRange(0, 1)
_which = click.option(
    "--method", type=click.Choice([*GRAPH_METHODS, IMPORTED]), help="Default: the graph that answers questions."
)
update = click.option(
    "--update",
    type=click.Choice(GraphSettings.CHOICES["update"]),
    default=GraphSettings.update,
    help="The soft constraints' update: as their objective has it, or as their authors' released code does.",
)


@kgp.group()
def graphs() -> None:
    """Entailment graphs between typed relations."""


@graphs.command(context_settings={"show_default": True})
@click.option("--method", type=click.Choice(GRAPH_METHODS, case_sensitive=False), default=GraphSettings.method)
@click.option("--global", "scope", flag_value="global", default=True, help="Apply the soft constraints.")
@click.option("--local", "scope", flag_value="local", help="Keep each type pair's own scores.")
@update
@click.option("--k", type=click.IntRange(0), default=0, help="The links that augment; 0 is the published number.")
@click.option("--alpha", type=_SHARE, default=GraphSettings.alpha, help="COOCE's weight for unobserved links.")
@click.option(
    "--max-mentions",
    type=click.IntRange(0),
    default=GraphSettings.max_mentions,
    help="Mentions for COOCE's walk; beyond that, the commonest relations are sampled. 0 is all.",
)
@click.option("--threshold", type=_SHARE, default=GraphSettings.threshold, help="The least score of an edge.")
@click.option(
    "--nli-budget",
    type=click.IntRange(0),
    default=GraphSettings.nli_budget,
    help="Pairs for the NLI model to screen; 0 keeps the method's own scores.",
)
@options.nli
@click.option("--confirm", help=f"The NLI model with the last word. Default: {CAREFUL_NLI}, or your --nli.")
@options.match
@options.with_platform
def build(platform: Platform, as_json: bool, **settings: Any) -> None:
    """Learn which relations entail which, and write ENTAILS edges."""
    show_run(platform.build_graphs(**settings), as_json)


@graphs.command()
@click.argument("method", type=click.Choice([*GRAPH_METHODS, IMPORTED], case_sensitive=False), metavar="METHOD")
@options.with_platform
def use(platform: Platform, as_json: bool, method: str) -> None:
    """Choose the graph that answers questions, by its method."""
    show_run(platform.use_graph(method), as_json)


@graphs.command(context_settings={"show_default": True})
@click.argument("relation")
@click.option("--types", nargs=2, metavar="SUBJECT OBJECT", help="Default: the commonest that have an edge.")
@click.option("--depth", type=click.IntRange(1, 5), default=2, help="The most steps from the relation.")
@click.option("--threshold", type=_SHARE, default=0.0, help="The least score of an edge.")
@_which
@options.with_platform
def show(platform: Platform, as_json: bool, relation: str, **settings: Any) -> None:
    """Draw a relation's paraphrases, what it entails, and what entails it."""
    found = platform.show_graph(relation, **settings)
    if found.relation and as_json:
        _, text, subject_type, object_type = found.relation
        print_json(
            {"of": text, "subject_type": subject_type, "object_type": object_type, **as_dict(row)} for row in found.rows
        )
    elif found.relation:
        _, text, *types = found.relation
        console().print(_tree(Text(plain(f"X {text} Y  ({', '.join(types)})"), "bold"), found.rows))
    for note in found.notes:
        say(note, "yellow", stderr=True)


def _tree(title: Text, rows: list[Neighbour]) -> Tree:
    tree = Tree(title)
    for direction, some in groupby(rows, lambda row: row.direction):
        nodes = {0: tree.add(Text({"paraphrase": "means the same as"}.get(direction, direction), "cyan"))}
        for (cluster, parent, score), members in groupby(some, lambda row: (row.cluster, row.parent, row.score)):
            said = " = ".join(
                "{} {} {}".format(*("Y", m.relation, "X") if m.reversed else ("X", m.relation, "Y")) for m in members
            )
            nodes[cluster] = nodes[parent or 0].add(Text.assemble(plain(said), (f"  {plain(score)}", "dim")))
    return tree


@ingest.command("graph")
@options.files
@click.option("--section", help='Of several, the one to read, such as "Lin sims". Default: "BInc sims".')
@click.option("--threshold", type=_SHARE, default=0.0, help="The least score of a stored edge.")
@options.with_reading
@options.with_platform
def ingest_graph(platform: Platform, as_json: bool, paths: tuple[str, ...], **settings: Any) -> None:
    """Load entailment graphs in the released _sim.txt format: files, or folders of them."""
    found = platform.ingest_graph(*paths, **settings)
    if as_json:
        print_json([{**as_dict(found), "skipped": found.skipped.total(), "reasons": found.skipped.counts}])
    else:
        say(
            f"Read {found.read:,} scores, skipped {found.skipped.total():,}. "
            f"The imported graph has {found.relations:,} relations and {found.edges:,} ENTAILS edges."
        )


@export.command("sim")
@click.argument("folder")
@_which
@click.option(
    "--scores",
    type=click.Choice(["stored", "local", "global"]),
    default="stored",
    show_default=True,
    help="The ENTAILS edges, or all of the method's own scores.",
)
@options.overwrite
@options.with_platform
def export_sim(platform: Platform, as_json: bool, folder: str, **settings: Any) -> None:
    """Write an entailment graph in the released _sim.txt format, a file for each type pair."""
    found = platform.export_sim(folder, **settings)
    if as_json:
        print_json([found])
    else:
        say(f"Wrote {found.relations:,} relations to {len(found.files):,} files in {folder}.")
