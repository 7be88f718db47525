"""The marker that a verb's own words give it, and how markers combine.

A stance is a tuple of marker words: empty for what is asserted, and None for what is left out.
"""

from kgplatform.language.relation import MODALS
from kgplatform.models.corpus import vocabulary as v
from kgplatform.models.corpus.grammar import SUBJECTS, is_condition
from kgplatform.models.corpus.words import Word

type Stance = tuple[str, ...] | None


def own_marker(verb: Word) -> Stance:
    """From the verb's auxiliaries, adverbs and conditions."""
    marker: list[str] = []
    for word in (word for child in verb.children for word in (child, *(child.children if child.dep == "aux" else ()))):
        if word.tag == "MD":
            marker.append(v.MODAL_FORMS.get(word.lower, word.lower))
        elif word.lower == "longer" and (word.has({"no"}) or verb.has({"no"})):
            marker += ["no", "longer"]
        elif (
            word.lower == "not" and word.start > verb.start and word.before and word.before.text in (",", "but", "and")
        ):
            continue  # it is about what follows
        elif word.dep in ("neg", "advmod", "preconj") and word.lower in v.NEGATIVE_ADVERBS:
            marker += [] if verb.has({"only", "just"}) or word.has({"only", "just"}) else ["not"]
        elif word.lower in v.HEDGES and word.dep == "advmod":
            marker.append(v.HEDGES[word.lower])
    if verb.dep == "conj" and verb.head.has({"nor"}) and "not" not in marker and verb.child(*SUBJECTS):
        marker.append("not")
    if "may" in marker[1:] and marker[0] in MODALS:  # "would probably"
        marker = ["may", *(word for word in marker if word == "not")]
    if set(marker) <= {"not"}:
        if _is_conditional(verb):
            marker.insert(0, "may")
        elif _is_under_way(verb):
            marker.insert(0, "will")
    return None if marker.count("not") > 1 else tuple(dict.fromkeys(marker))


def attributed(verb: Word) -> Stance:
    """A main clause may carry its source in an aside: "A, critics claim, bought B"."""
    for aside in verb.all("parataxis"):
        if aside.lemma in v.DENYING:
            return None
        if aside.lemma in v.ATTITUDES:
            return (v.ATTITUDES[aside.lemma],)
    sources = (word for prep in verb.children if prep.lower == "according" for word in prep.subtree())
    return ("allegedly",) if any(word.lemma in v.HEARSAY for word in sources) else ()


def join(outer: Stance, inner: Stance) -> Stance:
    """One marker inside another. A modal of the clause's own says enough, and two negations are left out."""
    if outer is None or inner is None:
        return None
    if "not" in outer and "not" in inner:
        return inner if outer == inner else None
    if len(outer) == 1 and outer[0] not in ("not", "allegedly") and inner and inner[0] in MODALS:
        return inner
    return outer + inner


def negate(stance: Stance) -> Stance:
    if stance is None or "not" in stance or "no" in stance:
        return stance
    return (*stance, "not") if len(stance) < 2 else ("not", *stance)


def _is_conditional(verb: Word) -> bool:
    if any(is_condition(clause) and not clause.has({"even", "until"}) for clause in verb.all("advcl")):
        return True
    return verb.lemma != "be" and any(word.lower == "subject" and word.via("to") for word in verb.children)


def _is_under_way(verb: Word) -> bool:
    """A deal that someone "is making" is not done."""
    progressive = verb.tag == "VBG" and any(aux.lemma == "be" for aux in verb.all("aux"))
    return verb.lemma in v.DEALING and (progressive or verb.has({"being"}))
