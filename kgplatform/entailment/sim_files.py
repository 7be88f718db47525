"""Entailment graphs to and from the released `_sim.txt` format."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from kgplatform.corpus.records import TypedRelation
from kgplatform.entailment.graph_runs import GraphScores, keep, scores_of, stored_graph, told_if_unused
from kgplatform.entailment.settings import IMPORTED
from kgplatform.loaders import sim
from kgplatform.loaders.files import sources
from kgplatform.models.entailment.edges import best_edges
from kgplatform.models.entailment.graph import Graph
from kgplatform.models.links.labels import Labels, type_pair
from kgplatform.runtime.context import Context
from kgplatform.runtime.errors import InputError, NotTrainedError
from kgplatform.runtime.files import check_target, replacing, sha256_of
from kgplatform.runtime.ids import content_digest
from kgplatform.runtime.reading import READING, Place, Reading, Skipped
from kgplatform.store import entailments
from kgplatform.store.runs import Run, current_run, revision


@dataclass(frozen=True)
class Imported:
    read: int  # edges, in the sections that were used
    skipped: Skipped
    relations: int  # of the whole imported graph, with earlier files'
    edges: int  # those stored as ENTAILS


class Exported(NamedTuple):
    files: list[str]
    relations: int
    left_out: int  # relations that the format cannot spell, such as those with a modal


class _Part(NamedTuple):
    """Edges, with the relations that their ends point into."""

    relations: Sequence[TypedRelation]
    edges: sim.Edges


def ingest_graph(
    context: Context, *paths: Place, reading: Reading = READING, section: str | None = None, threshold: float = 0.0
) -> Imported:
    """Add `_sim.txt` files to the graph of the method `imported`. Their type pairs replace those of earlier imports."""
    skipped, local, global_ = Skipped(), list[_Part](), list[_Part]()
    with (
        sources(paths, reading, skipped, context.progress) as files,
        context.progress.step("Reading graphs", len(files), "files") as done,
    ):
        for source in files:
            relations, sections = sim.read_sim(source, context.lexicon)
            if edges := sections.pop(sim.GLOBAL, None):
                global_.append(_Part(relations, edges))
            if sections or relations:
                local.append(_Part(relations, sim.chosen_section(source, sections, section)))
            done(1)
        content = sorted(sha256_of(source.path) for source in files)
    if not local:
        raise InputError(f"No graph was found: {skipped.summary()}.")
    read = sum(len(part.edges.score) for part in (*local, *global_))
    with context.writing() as store:
        earlier = current_run(store, "graphs", IMPORTED)
        settings = {"files": content_digest(*content), "section": section, "threshold": threshold}
        if earlier and earlier.settings == settings:
            told_if_unused(context, earlier)
            return Imported(read, skipped, earlier.metrics["relations"], earlier.metrics["edges"])
        scores = _joined(local, global_, scores_of(context, earlier) if earlier else GraphScores(None, None))
        graph = scores.global_ or scores.local
        assert graph
        run = Run(
            f"graphs-{content_digest(settings, earlier and earlier.id)[:12]}",
            "graphs",
            IMPORTED,
            settings,
            revision(store),
        )
        run.metrics = {"relations": len(graph.labels.relations)}
        entailments.import_relations(store, graph.labels.relations)
        told_if_unused(context, keep(context, run, scores, best_edges(graph, threshold)))
    return Imported(read, skipped, run.metrics["relations"], run.metrics["edges"])


def _joined(local: list[_Part], global_: list[_Part], earlier: GraphScores) -> GraphScores:
    """A type pair that has no global scores keeps its local ones among the others' global scores."""
    new = _type_pairs(local)
    local = [*local, *_kept(earlier.local, new)]
    global_ = [*global_, *_kept(earlier.global_, new)]
    if not global_:
        return GraphScores(_graph(local), None)
    has_global = _type_pairs(global_)
    return GraphScores(_graph(local), _graph([*global_, *_kept(_graph(local), has_global)]))


def _type_pairs(parts: list[_Part]) -> set[tuple[str, ...]]:
    return {type_pair(relation) for part in parts for relation in part.relations}


def _kept(graph: Graph | None, replaced: set[tuple[str, ...]]) -> Iterator[_Part]:
    """The graph's other type pairs."""
    if graph:
        labels = graph.labels
        for first, end in zip(labels.bounds, labels.bounds[1:], strict=False):
            low, high = labels.relation[[first, end - 1]]
            if type_pair(labels.relations[low]) not in replaced:
                cells = graph.scores[labels.first[low : high + 1]].tocoo()
                turned = labels.flipped[labels.first[low + cells.row]] != labels.flipped[cells.col]
                edges = sim.Edges(cells.row, labels.relation[cells.col] - low, turned, cells.data)
                yield _Part(labels.relations[low : high + 1], edges)


def _graph(parts: list[_Part]) -> Graph:
    labels = Labels({relation for part in parts for relation in part.relations})
    sizes = np.cumsum([len(part.relations) for part in parts])
    found = labels.find(np.array([relation.id for part in parts for relation in part.relations], np.int64))
    columns = [
        (where[edges.premise], where[edges.hypothesis], edges.reversed, edges.score)
        for where, (_, edges) in zip(np.split(found, sizes[:-1]), parts, strict=True)
    ]
    return Graph.between(labels, *map(np.concatenate, zip(*columns, strict=True)))


def export_sim(
    context: Context, folder: Place, method: str | None = None, scores: str = "stored", overwrite: bool = False
) -> Exported:
    """Write a graph as `_sim.txt` files: its `stored` ENTAILS edges, or all of its `local` or `global` scores."""
    run, folder = entailments.graph_run(context.store, method), Path(folder)
    title, kept = sim.section_title(run.method), scores_of(context, run)
    choices: dict[str, dict[str, Graph | None]] = {
        "stored": {title: stored_graph(context, run)},
        "local": {title: kept.local},
        "global": {sim.LOCAL: kept.local, sim.GLOBAL: kept.global_},
    }
    if scores not in choices:
        raise InputError(f"The scores are one of {', '.join(choices)}, not {scores}.")
    sections = {name: graph for name, graph in choices[scores].items() if graph}
    if len(sections) < len(choices[scores]):
        raise NotTrainedError(f"The {run.method} graph has no {scores} scores. `kgp graphs build` computes both.")
    labels = next(iter(sections.values())).labels
    ends = zip(labels.relation.tolist(), labels.flipped.tolist(), strict=True)
    names = [sim.sim_predicate(labels.relations[i], flipped, context.lexicon) for i, flipped in ends]
    last, files = [*sections][-1], dict[Path, tuple[tuple[str, ...], dict[str, list[int]]]]()
    for start, end in zip(labels.bounds, labels.bounds[1:], strict=False):
        types = type_pair(labels.relations[labels.relation[start]])
        for label in range(start, end):
            if name := names[label]:
                files.setdefault(folder / sim.sim_name(types, last), (types, {}))[1].setdefault(name, []).append(label)
    folder.mkdir(parents=True, exist_ok=True)
    for path in files:
        check_target(path, None, overwrite)
    with context.progress.step("Writing graphs", len(files), "type pairs") as advance:
        for path, (types, members) in files.items():
            blocks = ((name, _neighbours(sections, some, names)) for name, some in members.items())
            with replacing(path, overwrite) as scratch:
                sim.write_sim(scratch, types, len(members), blocks, last)
            advance(1)
    written = sum(names[label] is not None for label in labels.first)
    if left_out := len(labels.relations) - written:
        context.progress.warn(f"Left out {left_out:,} relations that the format cannot spell, such as modals.")
    if others := set(folder.glob("*sim.txt")) - files.keys():
        context.progress.warn(f"{folder} also holds {len(others):,} graph files that are not of this export.")
    return Exported(list(map(str, files)), written, left_out)


def _neighbours(
    sections: Mapping[str, Graph], premises: list[int], names: list[str | None]
) -> dict[str, dict[str, float]]:
    """Best first. Of relations that share a predicate, the best edge counts."""
    found: dict[str, dict[str, float]] = {title: {} for title in sections}
    for title, graph in sections.items():
        cells = graph.scores[premises].tocoo()
        for i in np.argsort(-cells.data, kind="stable").tolist():
            if name := names[cells.col[i]]:
                found[title].setdefault(name, float(cells.data[i]))
    return found
