"""Which of an entity's facts tell a reader most."""

from collections import Counter, defaultdict

from kgplatform.language.lexicon import Lexicon
from kgplatform.language.phrases import content_words
from kgplatform.language.relation import parse_relation
from kgplatform.store.answers import Brief

_SPEECH = "say"  # WordNet files such verbs with it, but a fact keeps too little of what was said


def most_telling(briefs: list[Brief], lexicon: Lexicon) -> list[int]:
    """The ids of one fact for each other entity, best first.

    What an entity is comes first; then what links it to a name; then to a phrase; and last to one common word, which
    means little out of its sentence. Within each, what is told in more sentences leads, and relations take turns.
    """
    told = Counter[str]()
    for brief in briefs:
        told[brief.other] += brief.mentions

    def tier(brief: Brief) -> int:
        relation, words = parse_relation(brief.relation), content_words(brief.other)
        defines = relation.base.split()[0] == "be" and brief.outgoing and _is_noun_phrase(brief, lexicon)
        vague = bool(relation.marker) or relation.base.split()[0] == _SPEECH or brief.type == "time"
        whole = (brief.named and brief.type != "people") or len(words) > 1
        return (0 if defines and whole else 1 if brief.named and whole else 2 if whole else 4) + 2 * vague

    ranked = sorted(briefs, key=lambda b: (tier(b), -b.mentions, -b.confidence, -told[b.other], b.id))
    seen: list[set[str]] = []
    turns: dict[tuple[int, str], list[Brief]] = defaultdict(list)
    holding: dict[str, list[int]] = defaultdict(list)
    for brief in ranked:
        words = {lexicon.noun_lemma(word) for word in content_words(brief.other)} or {brief.other}
        if not any(words <= seen[i] or seen[i] <= words for word in words for i in holding[word]):
            for word in words:
                holding[word].append(len(seen))
            seen.append(words)
            turns[tier(brief), parse_relation(brief.relation).base].append(brief)
    places = {brief.id: key[0] + i // 2 for key, some in turns.items() for i, brief in enumerate(some)}
    return sorted((brief.id for brief in ranked if brief.id in places), key=places.__getitem__)


def _is_noun_phrase(brief: Brief, lexicon: Lexicon) -> bool:
    """As in "be president of", and "be" with "a statin"."""
    words = brief.relation.split()[1:-1] or content_words(brief.other) * (brief.relation == "be")
    return bool(words) and words[-1] in lexicon.nouns and words[-1] not in lexicon.irregular_verbs
