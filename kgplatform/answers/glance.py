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
        vague |= not brief.outgoing and " " in relation.base and not _is_noun_phrase(brief, lexicon)  # a mere setting
        vague |= brief.relation == "be" and bool(words) and words[-1] in lexicon.abstract
        vague |= not brief.outgoing and " " not in relation.base and brief.mentions == 1  # what others once did to it
        whole = (brief.named and brief.type != "people") or len(words) > 1
        return (0 if defines and whole and not vague else 1 if brief.named and whole else 2 if whole else 4) + 3 * vague

    ranked = sorted(briefs, key=lambda b: (tier(b), -b.mentions, -b.confidence, -told[b.other], b.id))
    seen: list[set[str]] = []
    turns: dict[tuple[int, str], list[Brief]] = defaultdict(list)
    holding: dict[str, list[int]] = defaultdict(list)
    roles = {
        brief.relation.split()[-2] for brief in briefs if brief.outgoing and tier(brief) == 0 and " " in brief.relation
    }
    for brief in ranked:
        words = {lexicon.noun_lemma(word) for word in content_words(brief.other)} or {brief.other}
        if brief.relation == "be" and brief.other.rpartition(" ")[2] in roles:
            continue  # "be president of" says more
        if not any(words <= seen[i] or seen[i] <= words for word in words for i in holding[word]):
            for word in words:
                holding[word].append(len(seen))
            seen.append(words)
            turns[tier(brief), parse_relation(brief.relation).base].append(brief)
    places = {brief.id: key[0] + i for key, some in turns.items() for i, brief in enumerate(some)}
    return sorted((brief.id for brief in ranked if brief.id in places), key=places.__getitem__)


def _is_noun_phrase(brief: Brief, lexicon: Lexicon) -> bool:
    """As in "be president of", and "be" with "a statin"."""
    words = brief.relation.split()[1:-1] or content_words(brief.other) * (brief.relation == "be")
    return bool(words) and words[-1] in lexicon.nouns and words[-1] not in lexicon.irregular_verbs
