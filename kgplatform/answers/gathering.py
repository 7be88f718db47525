"""The candidates of the sentences that were read, with all the features that need no NLI model."""

import math
from collections import Counter
from collections.abc import Sequence

import numpy as np

from kgplatform.answers.choosing import SURELY_READ
from kgplatform.answers.inquiry import Inquiry
from kgplatform.answers.records import NO, STATED, YES, Passage
from kgplatform.answers.retrieval import literal
from kgplatform.language.lexicon import Lexicon
from kgplatform.models.answers import candidates as c
from kgplatform.models.answers.candidates import Candidate, Perusal, overlap
from kgplatform.models.answers.likeness import Likeness
from kgplatform.models.answers.windows import Window

_CLAIM_PASSAGES, _ALONE, _TOGETHER = 3, 2, 5  # sentences
_FAR = 8.0  # of logits. A wider gap only says that there is no rival


def gather(inquiry: Inquiry, readings: Sequence[Perusal | None], likeness: Likeness, lexicon: Lexicon) -> None:
    """`readings` has one for each window."""
    if inquiry.framed.frame.is_open:
        for window, reading in zip(inquiry.windows, readings, strict=True):
            _add_spans(inquiry, window, reading, lexicon)
        inquiry.candidates = [found for found in inquiry.candidates if not _is_stray(found, inquiry)]
    else:
        _add_sides(inquiry)
    inquiry.candidates = [
        found for found in inquiry.candidates if found.kind == STATED or found.passage.id in inquiry.sentences
    ]
    _describe(inquiry, likeness, lexicon)
    _compare(read := [found for found in inquiry.candidates if "reader:" in found.features])
    for id_ in {found.passage.id for found in read if found.features["reader:alone"]}:  # it may add a member to a list
        _compare([found for found in read if found.passage.id == id_])


def _add_spans(inquiry: Inquiry, window: Window, reading: Perusal | None, lexicon: Lexicon) -> None:
    phrases = list(reading.phrases()) if reading else []
    for i, sentence in enumerate(window.sentences):
        passage, known = sentence.passage, inquiry.sentences[sentence.passage.id][0].known
        leads = [lead for lead in inquiry.candidates if lead.passage.id == passage.id]
        others = (named for named in passage.names if named.entity not in inquiry.framed.entities)
        found = list({(named.start, named.entity): c.of_name(passage, named) for named in others}.values())
        found += [c.of_phrase(passage, span, lexicon) for number, span in phrases if number == i]
        found = [new for new in found if new.span and not any(a <= new.span[0] and new.span[1] <= b for a, b in known)]
        for lead in leads:
            same = [new for new in found if new.key(lexicon) == lead.key(lexicon)]
            if not lead.span and (at := passage.text.lower().find(lead.answer.lower())) >= 0:
                lead.span = at, at + len(lead.answer)
            lead.passage = passage
            if same:
                lead.span, lead.features = same[0].span, same[0].features | lead.features
                found = [new for new in found if new not in same]
        for candidate in [*leads, *found]:
            if reading and candidate.span:
                candidate.features |= reading.features(i, candidate.span)
                candidate.features["reader:alone"] = len(window.sentences) == 1
        inquiry.candidates += found


def _add_sides(inquiry: Inquiry) -> None:
    """A sentence may say yes or no. A claim may need several, so its best ones are also judged together."""
    framed, led = inquiry.framed, {lead.passage.id for lead in inquiry.candidates}
    chosen = [prospect for prospect, _ in inquiry.sentences.values()]
    direct = [
        p
        for p in chosen
        if p.features["likeness"] >= SURELY_READ * (p.features["names it"] < 1 or len(framed.names) < 2)
    ]
    places: list[tuple[Passage, tuple[Passage, ...]]] = []
    if framed.frame.is_claim and chosen:
        direct = [p for p in direct if p.features["names it"] == 1 or p.features["no names"]]
        alone = [*chosen[:_ALONE], *direct[: _CLAIM_PASSAGES * (1 + (len(framed.names) > 1))]]
        first, *others = (p.passage for p in chosen if p.passage.document == chosen[0].passage.document)
        places = [(first, tuple(others[: _TOGETHER - 1]))] * bool(others)
    else:
        alone = [*chosen[:_CLAIM_PASSAGES], *direct]
    places += dict.fromkeys((p.passage, ()) for p in alone)
    about = _documents_about(inquiry)
    for passage, beside in places:
        for answer in [YES] * (passage.id not in led) + [NO] * (passage.document in about):
            features = {"claim:together": float(bool(beside))} | ({"claim:no": 1.0} if answer == NO else {})
            inquiry.candidates.append(Candidate(answer, answer, "", passage, None, features, beside=beside))


def _is_stray(candidate: Candidate, inquiry: Inquiry) -> bool:
    """Whether its sentence is about something else: it starts with another name, or precedes the one asked about."""
    if not inquiry.framed.entities or "fact:" in candidate.features:
        return False
    features, passage = inquiry.sentences[candidate.passage.id][0].features, candidate.passage
    other = any(n.start == 0 and n.type != "time" and (n.start, n.end) != candidate.span for n in passage.names)
    first = features["before"] and not features["opening"]
    return bool(other or first) and not (features["names it"] or features["topic"])


def _documents_about(inquiry: Inquiry) -> set[str]:
    """Those that name the statement's subject. To an NLI model, what another did contradicts it."""
    name, entities = next(iter(inquiry.framed.names.items()), ("", ()))
    return {
        passage.document
        for passage, *_ in inquiry.prospects
        if not entities or any(literal(name, passage)) or any(n.entity in entities for n in passage.names)
    }


def _describe(inquiry: Inquiry, likeness: Likeness, lexicon: Lexicon) -> None:
    found = inquiry.candidates
    read = [candidate for candidate in found if candidate.passage.id in inquiry.sentences]
    counts = Counter(candidate.key(lexicon) for candidate in found)
    stated = any(candidate.kind == STATED for candidate in found)
    around = (_surroundings(candidate, inquiry) for candidate in read)
    for candidate, near in zip(read, likeness.of(inquiry.asked, around).tolist(), strict=True):
        (prospect, sentence), features = inquiry.sentences[candidate.passage.id], candidate.features
        candidate.knowledge = tuple(dict.fromkeys(row for edit in sentence.edits for row in edit.knowledge))
        features |= {f"passage:{name}": value for name, value in prospect.features.items()} | {"passage:": 1.0}
        features["passage:behind"] = inquiry.prospects[0].features["rank"] - prospect.features["rank"]
        features["passage:nearby"], features["fact:rival"] = near, float(stated and candidate.kind != STATED)
        features["passage:times"] = math.log(counts[candidate.key(lexicon)])
        if candidate.span and prospect.known:
            start, end = candidate.span
            features["passage:apart"] = math.log1p(min(max(a - end, start - b, 0) for a, b in prospect.known))
            features["passage:holds it"] = float(any(overlap(span, candidate.span) for span in prospect.known))
    for candidate in found:
        candidate.features |= c.shape(candidate, inquiry.framed.frame, lexicon)


def _compare(read: list[Candidate]) -> None:
    """Each with the reader's favourite."""
    if not read:
        return
    best = max(read, key=lambda candidate: candidate.features["reader:exact"])
    for name in ("exact", "within"):
        values = np.array([candidate.features[f"reader:{name}"] for candidate in read])
        for candidate, gap in zip(read, c.gaps(values).clip(-_FAR, _FAR).tolist(), strict=True):
            candidate.features[f"reader:{name} gap"] = gap
    own: dict[int, float] = {}
    for candidate in sorted(read, key=lambda candidate: candidate.features["reader:within"]):
        own[candidate.passage.id] = candidate.features["reader:within"]
    for candidate in read:
        candidate.features["reader:sentence gap"] = candidate.features["reader:within"] - own[candidate.passage.id]
        candidate.features["reader:best"] = best.features["reader:exact"]
        candidate.features["reader:best's type"] = float(candidate.type == best.type)
        candidate.features["reader:best's sentence"] = float(candidate.passage.id == best.passage.id)


def _surroundings(candidate: Candidate, inquiry: Inquiry) -> str:
    sentence = inquiry.sentences[candidate.passage.id][1]
    if not candidate.span:
        return sentence.text
    text, (start, end) = sentence.text, sentence.within(candidate.span)
    return " ".join([*text[:start].split()[-6:], text[start:end], *text[end:].split()[:3]])
