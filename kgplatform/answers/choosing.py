"""Which of a question's sentences the models read."""

from collections.abc import Mapping
from itertools import groupby

from kgplatform.answers.inquiry import Inquiry
from kgplatform.answers.records import STATED
from kgplatform.models.answers.windows import Edit, Spelled, Window, references, spelled

SURELY_READ = 0.7  # of likeness: the sentence has the question's words, or their near kin
_BUDGET, _WINDOW = 900, 1_300  # characters


def choose(inquiry: Inquiry, weights: Mapping[str, float]) -> None:
    """The likeliest sentences within a budget; and, for a long list, all that have the relation's words."""
    for prospect in inquiry.prospects:
        prospect.features["rank"] = sum(weights.get(name, 0) * value for name, value in prospect.features.items())
    inquiry.prospects.sort(key=lambda prospect: (-prospect.features["rank"], prospect.passage.id))
    led = {lead.passage.id for lead in inquiry.candidates if lead.is_inferred}
    stated = {lead.passage.id for lead in inquiry.candidates if lead.kind == STATED}
    left, texts = _BUDGET, set[str]()
    for prospect in inquiry.prospects:
        passage, features = prospect.passage, prospect.features
        about = features["names it"] or features["no names"] or features["fact"]
        near = (about and features["likeness"] >= SURELY_READ) or passage.id in led
        wanted = near and passage.id not in stated and len(texts) < 2 * inquiry.limit
        if passage.text not in texts and (left > len(passage.text) / 2 or wanted or not texts):
            left -= len(passage.text)
            texts.add(passage.text)
            edits = [*references(passage, inquiry.framed.entities), *prospect.edits]
            edits += [Edit(len(passage.text), len(passage.text), ".")] * passage.text[-1:].isalnum()
            inquiry.sentences[passage.id] = prospect, spelled(passage, edits)
    chosen = []
    for prospect, sentence in inquiry.sentences.values():
        if prospect.is_whole and max(prospect.features["likeness"], prospect.features["fact"]) >= SURELY_READ:
            inquiry.windows.append(Window([sentence]))  # in one window, a reader's answers would compete
        else:
            chosen.append(sentence)
    chosen.sort(key=lambda sentence: (sentence.passage.document, sentence.passage.position))
    for _, sentences in groupby(chosen, lambda s: (s.passage.document, s.passage.position < 0 and s.passage.id)):
        run: list[Spelled] = []
        for sentence in sentences:
            if not run or len(Window([*run, sentence]).text) > _WINDOW:
                inquiry.windows.append(Window(run := []))
            run.append(sentence)
