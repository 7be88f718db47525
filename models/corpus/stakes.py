"""Stakes in companies: what one is in, and whether it is a majority."""

import re

from kgplatform.language.names import NOUN
from kgplatform.models.corpus import vocabulary as v
from kgplatform.models.corpus.arguments import Arguments, is_quantity
from kgplatform.models.corpus.grammar import TIMES
from kgplatform.models.corpus.spans import phrase_span
from kgplatform.models.corpus.words import Word

_PERCENTAGE = re.compile(r"(\d+(?:\.\d+)?)[ -]?(?:pct|percent|per cent|%)")
_ALL_OF_IT = re.compile(r"\b(majority|controlling|all|remaining|entire)\b")


def stake_in(word: Word, verb: Word, arguments: Arguments) -> tuple[Word, bool] | None:
    """For "a 20 pct stake in B" or "all of B's shares": B, and whether that is over half of it."""
    holding = word
    while (inner := holding.via("of", "in")) and _measures(holding) and _measures(inner):
        holding = inner
    target = _target(holding, verb) if _is_stake(holding) else None
    if (
        not target
        or not (argument := arguments.of(target))
        or (argument.kind == NOUN and argument.type != "organization")
    ):
        return None
    end = max(other.end for other in word.subtree() if other.start < target.start or other.head in (word, holding))
    phrase = arguments.text[phrase_span(word)[0] : max(end, word.end)].lower()
    if percentage := _PERCENTAGE.search(phrase):
        return target, float(percentage[1]) > 50 or ("remaining" in phrase and verb.lemma != "sell")
    if any(owner.tag == "PRP$" for owner in holding.all("poss")):  # "all of its shares in B" may be few
        return target, "majority" in phrase or "controlling" in phrase
    the_stock = holding is word and word.has({"the"}) and word.lemma in ("stock", "share")
    return target, bool(_ALL_OF_IT.search(phrase)) or (the_stock and not word.child("nummod", "relcl", "acl"))


def _is_stake(word: Word) -> bool:
    return word.lemma in v.STAKES or word.lower.endswith(("pct", "percent", "shares"))


def _measures(word: Word) -> bool:
    return _is_stake(word) or (is_quantity(word) and word.via("of") is not None)


def _target(holding: Word, verb: Word) -> Word | None:
    owners = [word for word in holding.all("compound", "nmod", "poss") if word.referent and word.tag != "PRP$"]
    restated = (word.via("of") for word in holding.all("appos", "conj") if _is_stake(word))  # "shares, or 5 pct of B"
    inner = holding.via("of", "in") or next(filter(None, restated), None) or (None if owners else verb.via("in"))
    if inner and _is_stake(inner):
        return _target(inner, inner)
    if inner and inner.label not in (*TIMES, "MONEY") and (inner.is_name or not owners):
        return inner
    return owners[-1] if owners else None
