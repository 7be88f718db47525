"""Which of a question's sentences the models read."""

from collections.abc import Callable, Mapping, Sequence
from itertools import groupby

from kgplatform.answers.inquiry import Inquiry, Prospect
from kgplatform.answers.records import STATED
from kgplatform.models.answers.windows import Edit, Spelled, Window, references, spelled

SURELY_READ = 0.7  # of likeness: the sentence has the question's words, or their near kin
_BUDGET, _WINDOW = 900, 1_300  # characters
_RANKED, _RANKED_LENGTH = 24, 400  # sentences; and characters of each, and of the claim

type Relevance = Callable[[list[tuple[str, str]]], Sequence[float]]


def order(inquiry: Inquiry, weights: Mapping[str, float]) -> None:
    """Its prospects, likeliest first."""
    for prospect in inquiry.prospects:
        prospect.features["rank"] = sum(weights.get(name, 0) * value for name, value in prospect.features.items())
    inquiry.prospects.sort(key=lambda prospect: (-prospect.features["rank"], prospect.passage.id))


def reorder(claims: Sequence[Inquiry], relevance: Relevance) -> None:
    """A claim rewords its evidence too freely for words alone, so a model orders the first prospects again."""
    first = [(inquiry, prospect) for inquiry in claims for prospect in inquiry.prospects[:_RANKED]]
    pairs = [(i.framed.frame.words[:_RANKED_LENGTH], _spelled(i, p).text[:_RANKED_LENGTH]) for i, p in first]
    for (_, prospect), logit in zip(first, relevance(pairs) if pairs else (), strict=True):
        prospect.features.update(ranked=1.0, relevance=logit)
    for inquiry in claims:
        inquiry.prospects[:_RANKED] = sorted(inquiry.prospects[:_RANKED], key=lambda p: -p.features["relevance"])


def choose(inquiry: Inquiry) -> None:
    """The first sentences within a budget; and, for a long list, all that have the relation's words."""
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
            inquiry.sentences[passage.id] = prospect, _spelled(inquiry, prospect)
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


def _spelled(inquiry: Inquiry, prospect: Prospect) -> Spelled:
    passage = prospect.passage
    edits = [*references(passage, inquiry.framed.entities), *prospect.edits]
    return spelled(passage, edits + [Edit(len(passage.text), len(passage.text), ".")] * passage.text[-1:].isalnum())
