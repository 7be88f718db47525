"""Fit the scorer of answers, and write models/answers/scorer.json.

    python scripts/fit_answers.py DATA FOLDER

DATA has the public sets that answer_sets.py names. FOLDER gets a home for each, and what each step found, so that a
second run goes on from there; delete its *.pickle files after a change to the pipeline.

Three fits follow each other: the order of sentences; a first scorer, which picks what the NLI model judges; and the
scorer itself. Each candidate is also shown with the features of some sources left out, so one network serves with
any of them missing. The figures printed, and the thresholds, come from folds that share no relation.
"""

import json
import pickle
import sys
import time
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from answer_sets import CLOSED, label, sets
from fitting import best_threshold, logistic
from links import considered, labels
from torch import nn

from kgplatform import Platform
from kgplatform.answers import rows
from kgplatform.answers.asker import Asker
from kgplatform.answers.framing import Claim, checked
from kgplatform.answers.inquiry import Inquiry
from kgplatform.answers.marking import UNMARKED, WRONG, Marks, marks_of, words
from kgplatform.answers.records import NO, STATED, Gold, Scope
from kgplatform.models.answers.scorer import PATH, Scorer
from kgplatform.runtime.ids import content_id
from kgplatform.runtime.streams import batches

UNITS, NETWORKS, FOLDS = 16, 4, 4
WEIGHTS = {
    "news": 6.0,
    "carb": 1.5,
    "web": 1.5,
    "idle": 2.0,
    "deeds": 3.0,
    "undone": 2.0,
}  # of a set's candidates: the others have twenty relations between them
JUDGED_OF_RIGHT = 0.96  # the share of the right answers that the first score must let through
PRECISION = 0.75  # the least, of the answers that are given, in each set
PROBE_PENALTY = 150.0
LINK_WEIGHT = 3.0  # there are few labelled ones
MOST_UNCOVERED = 0.08  # the share of the claims that the corpus does not cover that may get a verdict
UNFITTED = Scorer({}, np.zeros((0, 1)), np.zeros(1), np.zeros(1), 0.0, np.zeros(0), {}, 0.5, 0.0, 0.5, 0.5)


class Case(NamedTuple):
    set: str
    gold: Gold
    inquiry: Inquiry

    @property
    def fold(self):
        relation = (
            self.gold.triple[1] if self.gold.triple and self.set != "carb" else self.gold.english or self.gold.document
        )
        return (
            content_id(relation.split()[-2:][0] if self.set in ("wikipedia", "web", "big", "idle") else relation)
            % FOLDS
        )


def through(folder, step, chosen, work, scorer, before=None):
    """Each set's cases after a step of the pipeline."""
    found = {}
    for name, some in chosen.items():
        if not (path := folder / f"{name}-{step}.pickle").exists():
            started = time.monotonic()
            with Platform(folder / (some.home or name)) as platform:
                if not before:
                    (platform.build if some.trained else platform.ingest_text)(*some.sources)
                asker = Asker(platform._context, weights=scorer)
                cases = before[name] if before else list(cases_of(name, some.questions, asker))
                for batch in batches(cases, 64):
                    getattr(asker.pipeline, work)([case.inquiry for case in batch])
            path.write_bytes(pickle.dumps(cases))
            print(f"{name}: {len(cases):,} questions {step} in {time.monotonic() - started:.0f} s", flush=True)
        found[name] = pickle.loads(path.read_bytes())
    return found


def cases_of(name, golds, asker):
    """Where a question has both forms, they take turns."""
    for i, gold in enumerate(golds):
        question = (
            Claim(gold.english)
            if name in CLOSED and gold.english
            else (gold.english, gold.triple)[i % 2] or gold.english or gold.triple
        )
        yield Case(name, gold, asker.inquiry(asker.framed(checked(question)), Scope()))


def matrix(features, names):
    return np.array([[row.get(name, 0) for name in names] for row in features], np.float32)


def settles(case, passage, chosen):
    """Whether a sentence holds an answer, or is a claim's evidence."""
    gold, evidence = case.gold, chosen[case.set].evidence
    if evidence:
        own = {*words(passage.text)}
        return any(len(own & {*words(one)}) > 0.8 * len({*words(one)}) for one in evidence[gold.english])
    if passage.document != gold.document:
        return False
    if case.set in CLOSED:
        said = f"{passage.text} {' '.join(named.name for named in passage.names)}"
        return any(subject in said and any(name in said for name in names) for subject, *names in gold.ignore)
    return any(name in passage.text for entity in gold.answers for name in entity)


def fit_passages(cases, chosen):
    """Logistic regression on `settles`."""
    found = [
        (prospect.features, settles(case, prospect.passage, chosen), WEIGHTS.get(case.set, 1))
        for case in cases
        if case.gold.answers
        for prospect in case.inquiry.prospects
    ]
    features, right, weights = zip(*found, strict=True)
    names = sorted(features[0])
    fitted = logistic(matrix(features, names), right, np.array(weights))
    return dict(zip(names, fitted.round(3).tolist(), strict=False))


def views(candidate):
    """Its features as they are, and as they would be without some sources; each with its weight."""

    def without(*sources):
        return {name: value for name, value in candidate.features.items() if not name.startswith(sources)}

    yield candidate.features, 1.0
    if "way:" in candidate.features:
        yield without("nli:", "way:"), 1.0
        yield without("nli:"), 0.2
        yield without("nli:probe"), 0.2  # as with another NLI model
        yield without("reader:"), 0.4
    if "reader:" in candidate.features and content_id(candidate.answer, candidate.passage.id) % 4 == 0:
        yield without("reader:", "nli:", "way:"), 1.0
    if "passage:" in candidate.features and (candidate.kind == STATED or candidate.is_inferred):
        yield without("reader:", "nli:", "way:", "passage:", "named", "refers", "fact:rival"), 1.0


def examples(cases, chosen):
    for case in cases:
        for candidate in case.inquiry.candidates:
            marked = label(case.set, case.gold, candidate.answer, candidate.passage.document, chosen[case.set].texts)
            if case.set in CLOSED and case.gold.ignore and not case.gold.answers and candidate.answer == NO:
                marked = [UNMARKED]  # the statement is false, and its sentence may or may not show that
            elif case.set == "claims" and "nli:" in candidate.features:  # a right verdict against the model is a guess
                marked = marked if candidate.features["nli:sure"] > 0.5 else [WRONG]
            elif case.set in CLOSED and not any(
                settles(case, p, chosen) for p in (candidate.passage, *candidate.beside)
            ):
                # A right verdict from a sentence that may not show it. A claim's listed evidence is not all there is.
                marked = [UNMARKED if case.set == "claims" and marked[0] >= 0 else WRONG]
            if marked != [UNMARKED] and not candidate.marker:
                for features, weight in views(candidate):
                    yield features, marked[0] >= 0, weight * WEIGHTS.get(case.set, 1), case.fold


def fit_probe(cases, chosen):
    """Logistic regression on the NLI model's state. A candidate gets its feature from the other folds."""
    judged = [(case, found) for case in cases for found in case.inquiry.candidates if found.state is not None]
    if not judged:
        return np.zeros(0)
    marked = np.array([label(c.set, c.gold, f.answer, f.passage.document, chosen[c.set].texts)[0] for c, f in judged])
    used = (marked != UNMARKED) & np.array([not found.marker for _, found in judged])
    states, folds = np.array([found.state for _, found in judged]), np.array([case.fold for case, _ in judged])
    mean, spread, weights = states.mean(0), states.std(0), np.array([WEIGHTS.get(case.set, 1) for case, _ in judged])

    def probe(some):
        *slopes, bias = logistic(((states - mean) / spread)[some], marked[some] >= 0, weights[some], PROBE_PENALTY)
        return np.r_[slopes / spread, bias - slopes @ (mean / spread)]

    held_out = [UNFITTED._replace(probe=probe(used & (folds != fold))) for fold in range(FOLDS)]
    for case, found in judged:
        found.features |= held_out[case.fold].probed(found.state)
    return probe(used)


def links_of(folder):
    """The labelled links as examples, with the NLI model's features and without."""
    with Platform(folder / "big") as platform:
        found, known = considered(platform), labels()
    for digest, (link, features) in found.items():
        if digest in known:
            fold = content_id(link.relation) % FOLDS
            yield features, known[digest], LINK_WEIGHT, fold
            yield (
                {name: v for name, v in features.items() if not name.startswith("nli:")},
                known[digest],
                LINK_WEIGHT / 2,
                fold,
            )


def fit(inputs, right, weights, names, scorer, networks=NETWORKS):
    """Several small networks, whose mean logit is one wider network."""
    inputs, right, weights = map(torch.as_tensor, (inputs, right.astype(np.float32), weights / weights.mean()))
    scale = (inputs.square().sum(0) / (inputs != 0).sum(0).clamp(min=1)).sqrt().clamp(min=1)
    inputs = inputs / scale
    torch.manual_seed(0)
    hidden, output = nn.Linear(len(names), networks * UNITS), nn.Parameter(0.1 * torch.randn(networks, UNITS + 1))
    optimizer, steps = torch.optim.AdamW([*hidden.parameters(), output], 1e-2, weight_decay=0.15), 2_500
    schedule = torch.optim.lr_scheduler.LinearLR(optimizer, 1, 0, steps)
    for batch in torch.randint(len(inputs), (steps, 1024)):
        logits = (hidden(inputs[batch]).relu().unflatten(1, (networks, UNITS)) * output[:, 1:]).sum(2) + output[:, 0]
        loss = nn.functional.binary_cross_entropy_with_logits(
            logits, right[batch, None].expand_as(logits), weights[batch, None]
        )
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
        schedule.step()
    arrays = ((hidden.weight / scale).T, hidden.bias, output[:, 1:].flatten() / networks)
    first, biases, last = (array.detach().numpy() for array in arrays)
    columns = {name: i for i, name in enumerate(names)}
    return scorer._replace(columns=columns, hidden=first, biases=biases, output=last, bias=output[:, 0].mean().item())


def fitted(cases, chosen, scorer, links=()):
    """The scorer of all the cases. Their candidates are left with the scores of the folds that did not see them."""
    scorer = scorer._replace(probe=np.zeros(0))
    probe = fit_probe(cases, chosen)
    features, *columns = zip(*examples(cases, chosen), *links, strict=True)
    checked_links = []
    names, (right, weights, folds) = sorted({name for row in features for name in row}), map(np.array, columns)
    inputs = matrix(features, names)
    for fold in range(FOLDS):
        other = folds != fold
        held_out = fit(inputs[other], right[other], weights[other], names, scorer)
        for case in cases:
            if case.fold == fold:
                held_out.score(case.inquiry.candidates)
        checked_links += [(held_out([row])[0], right) for row, right, _, own in links if own == fold and "nli:" in row]
    if links:
        scorer = scorer._replace(link=best_threshold(*np.array(checked_links).T))
    return fit(inputs, right, weights, names, scorer)._replace(probe=probe)


def marked_rows(case, chosen, least, lexicon):
    found = rows.answers_of(case.inquiry, least, lexicon).rows
    return [(row, label(case.set, case.gold, row.answer, row.document, chosen[case.set].texts)) for row in found]


def marks(cases, chosen, least, lexicon):
    return Marks.total(marks_of(case.gold, [m for _, m in marked_rows(case, chosen, least, lexicon)]) for case in cases)


def thresholds(found, chosen, lexicon):
    grid = np.arange(0.2, 0.96, 0.025).round(3).tolist()
    names = "wikipedia", "web", "news", "idle"
    each = {least: [marks(found[name], chosen, least, lexicon) for name in names] for least in grid}
    totals = {least: Marks.total(some) for least, some in each.items()}
    precise = [
        least for least in grid if all(m.precision >= PRECISION for m in (*each[least], totals[least]) if m.expected)
    ] or grid[-1:]
    uncovered = [case for name in CLOSED for case in found[name] if not (case.gold.answers or case.gold.ignore)]
    verdict = next(
        (
            least
            for least in grid
            if least >= 0.5
            and np.mean([bool(marked_rows(c, chosen, least, lexicon)) for c in uncovered]) <= MOST_UNCOVERED
        ),
        grid[-1],
    )
    return {
        "threshold": max(precise, key=lambda least: totals[least].f1),
        "verdict": verdict,
    }


def save(scorer):
    def rounded(array):
        return np.asarray(array, float).round(4).tolist()

    plain = {name: value for name, value in scorer._asdict().items() if name not in ("columns", "hidden")}
    lines = [
        f" {json.dumps(name)}: {json.dumps(value if name == 'passages' else rounded(value))},"
        for name, value in plain.items()
    ]
    weights = ",\n".join(
        f"  {json.dumps(name)}: {json.dumps(rounded(scorer.hidden[i]))}" for name, i in scorer.columns.items()
    )
    PATH.write_text("\n".join(["{", *lines, ' "features": {', weights, " }", "}\n"]))


def main(data, folder, *names):
    folder.mkdir(parents=True, exist_ok=True)
    lexicon = Platform(folder)._context.lexicon
    chosen = {name: some for name, some in sets(data, folder, lexicon).items() if name in names or not names}

    def flat(found):
        return [case for cases in found.values() for case in cases]

    found = through(folder, "retrieved", chosen, "retrieve", UNFITTED)
    kinds = {
        "open": [found[name] for name in ("wikipedia", "web", "news", "carb")],
        "closed": [found["claims"], found["statements"]],
    }
    scorer = UNFITTED._replace(passages={kind: fit_passages(chain(*some), chosen) for kind, some in kinds.items()})
    found = through(folder, "read", chosen, "read", scorer, found)
    scorer = fitted(flat(found), chosen, scorer)
    best = [
        max(scores)
        for case in flat(found)
        for i in range(len(case.gold.answers))
        if case.set not in CLOSED
        and (
            scores := [
                c.score
                for c in case.inquiry.candidates
                if i in label(case.set, case.gold, c.answer, c.passage.document, chosen[case.set].texts)
            ]
        )
    ]
    scorer = scorer._replace(promising=float(np.quantile(best, 1 - JUDGED_OF_RIGHT)))
    found = through(folder, "judged", chosen, "judge", scorer, found)
    scorer = fitted(flat(found), chosen, scorer, list(links_of(folder)))
    scorer = scorer._replace(**thresholds(found, chosen, lexicon))
    save(scorer)
    print(
        *(f"{name} {getattr(scorer, name):.3f}" for name in ("threshold", "promising", "verdict", "link")),
        sep=", ",
    )
    for name, cases in found.items():
        total = marks(cases, chosen, scorer.verdict if name in CLOSED else scorer.threshold, lexicon)
        print(f"{name}: precision {total.precision:.3f}, recall {total.recall:.3f}, F1 {total.f1:.3f}")
        Platform(folder / (chosen[name].home or name)).stop()


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:3]), *sys.argv[3:])
