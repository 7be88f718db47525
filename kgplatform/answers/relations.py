"""Every pair that one relation holds of: `ask` for the entities of each document, the most promising first."""

import json
from collections import defaultdict
from dataclasses import asdict
from pathlib import Path
from uuid import uuid4

import numpy as np

from kgplatform.answers.asker import BATCH, Asker
from kgplatform.answers.framing import checked
from kgplatform.answers.pairing import Paired, pairs_of
from kgplatform.answers.settings import RelationSettings
from kgplatform.answers.subjects import Subject, subjects_of
from kgplatform.language.names import UNTYPED
from kgplatform.language.phrases import normal_form
from kgplatform.language.questions import AGENTS, GAP
from kgplatform.models.answers.scorer import PATH
from kgplatform.models.answers.yields import worth_asking
from kgplatform.models.entailment.wording import one_way
from kgplatform.models.pretrained import fingerprint
from kgplatform.runtime.context import Context
from kgplatform.runtime.errors import InputError
from kgplatform.runtime.files import replacing, sha256_of
from kgplatform.runtime.ids import content_digest, relation_id
from kgplatform.runtime.settings import DEFAULT_READER
from kgplatform.store import edges, passages
from kgplatform.store.connection import Connection
from kgplatform.store.projection import apply_rejections, settle
from kgplatform.store.runs import Run, amending, current_run, recorded, revision

_UNEXPECTED, _USUAL = 0.05, 0.2  # the chance of any kind of object; and a kind's least weight, beside the greatest


def predict_relation(context: Context, settings: RelationSettings) -> Run:
    wording = checked((GAP, settings.relation, GAP))[1]
    with context.writing() as store:
        settle(store, context.progress)
        text, turned = normal_form(wording, context.lexicon)
        run = Run(f"predict-{uuid4().hex[:12]}", "predict", f"relation {text}", asdict(settings), revision(store))
        run.models = [fingerprint(DEFAULT_READER), fingerprint(settings.nli), sha256_of(PATH)[:16]]
        current = current_run(store, "predict", run.method)
        if current and current.repeats(run):
            context.progress.note("The predictions are up to date.")
            return current
        _check_types(store, settings)
        selection = edges.select_pairs(store, settings.match) if settings.match else None
        asker, matched = Asker(context, nli=settings.nli), {*zip(*selection, strict=True)} if selection else set()
        matched |= {pair[::-1] for pair in matched}
        among = {entity for entity, _ in matched}
        subjects = [
            subject
            for subject in subjects_of(context, asker.pipeline.likeness, wording)
            if settings.subject_type in (None, subject.type) and (not selection or subject.entity in among)
        ]
        folder = context.home.model_cache() / "relations" / content_digest(wording, *run.models)
        read, asked = _read(context, asker, wording, subjects, folder, settings.least_yield)
        found = [
            (s, one)
            for s in subjects
            for one in read.get(s.key, ())
            if not selection or (s.entity, one.object) in matched
        ]
        links = _links(store, found, text, turned, settings.object_type)
        with amending(store, current) if selection and current else recorded(store, run) as run:
            run.metrics = {"links": len(links), "candidates": len(subjects), "read": asked}
            with context.progress.step("Writing predictions", len(links), "links") as advance:
                edges.write_predictions(store, run, links, selection if run is current else None, advance)
            apply_rejections(store)
    return run


def _check_types(store: Connection, settings: RelationSettings) -> None:
    if given := {settings.subject_type, settings.object_type} - {None}:
        known = store.value("answers.types")
        if unknown := given - {*known}:
            raise InputError(f"No entity has the type {unknown.pop()}. The commonest are {', '.join(known[:12])}.")


def _read(
    context: Context, asker: Asker, wording: str, subjects: list[Subject], folder: Path, least: float
) -> tuple[dict[int, list[Paired]], int]:
    """The answers by subject's key, and how many were asked just now. Each batch is kept as it is done."""
    folder.mkdir(parents=True, exist_ok=True)
    read: dict[int, list[Paired]] = {
        key: [Paired(*one) for one in some]
        for path in folder.glob("[!.]*.json")
        for key, some in json.loads(path.read_bytes())
    }
    before, cues = len(read), np.array([subject.cues for subject in subjects], np.float32)
    outcomes = np.array([bool(read[s.key]) if s.key in read else np.nan for s in subjects], float)
    with context.progress.step("Reading", None, "entities") as advance:
        while len(chosen := worth_asking(cues, [subject.type for subject in subjects], outcomes, least, BATCH)):
            some = [subjects[i] for i in chosen]
            found = pairs_of(asker, wording, some, context.lexicon)
            batch = [(subject.key, pairs) for subject, pairs in zip(some, found, strict=True)]
            with replacing(folder / f"{uuid4().hex}.json") as scratch:
                scratch.write_text(json.dumps(batch))
            read.update(batch)
            outcomes[chosen] = list(map(bool, found))
            advance(len(some))
    return read, len(read) - before


def usual_types(found: list[tuple[str, Paired]]) -> set[str]:
    """A table has one kind of object: "was born in" gives places, and not dates among them."""
    kinds = {type_: "agent" if type_ in AGENTS else type_ for type_, _ in found}
    weights = defaultdict[str, float](float)
    for type_, one in found:
        weights[kinds[type_]] += one.probability * (one.expected + _UNEXPECTED)
    least = _USUAL * max(weights.values(), default=0)
    return {type_ for type_, kind in kinds.items() if type_ == UNTYPED or weights[kind] >= least}


def _links(
    store: Connection, found: list[tuple[Subject, Paired]], text: str, turned: bool, object_type: str | None
) -> list[edges.Prediction]:
    """Each pair once, with its surest sentence."""
    found = sorted(found, key=lambda f: f[1].probability)
    places = {(one.sentence, one.spans[0] or s.entity * (not one.spans[1]), one.spans[3]): (s, one) for s, one in found}
    kept = {id(one) for _, one in places.values()}  # one phrase may name two entities
    best = {(subject.entity, one.object): (subject, one) for subject, one in found if id(one) in kept}
    if one_way(text):  # then the weaker direction is a misreading
        odds = {pair: one.probability for pair, (_, one) in best.items()}
        best = {pair: kept for pair, kept in best.items() if odds[pair] >= odds.get(pair[::-1], 0)}
    sentences = passages.whole(store, {one.sentence for _, one in best.values()})
    types, links = edges.read_types(store, {object_ for _, object_ in best}), []
    wanted = {object_type} if object_type else usual_types([(types[one.object], one) for _, one in best.values()])
    for subject, one in best.values():
        if types[one.object] in wanted:
            ends = [(subject.entity, subject.type, one.spans[:2]), (one.object, types[one.object], one.spans[2:])]
            (first, first_type, first_span), (second, second_type, second_span) = ends[:: -1 if turned else 1]
            id_, evidence = relation_id(text, first_type, second_type), sentences[one.sentence].text
            scores = one.probability, None, one.nli
            links.append(
                edges.Prediction(
                    first,
                    second,
                    text,
                    id_,
                    *scores,
                    evidence,
                    one.sentence,
                    0,
                    one.probability,
                    first_span + second_span,
                )
            )
    return links
