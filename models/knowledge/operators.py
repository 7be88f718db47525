"""The words that bear on monotonicity, with the effect of each."""

import re

from kgplatform.language.lexicon import Lexicon

UP, DOWN, NEITHER = range(3)


def _set(words: str) -> frozenset[str]:
    return frozenset(word.replace("_", " ") for word in words.split())


BOUNDS = {  # before a number
    **dict.fromkeys(_set("at_most less_than fewer_than no_more_than not_more_than"), (DOWN, DOWN)),
    **dict.fromkeys(_set("at_least more_than no_less_than no_fewer_than not_less_than not_fewer_than"), (UP, UP)),
    **dict.fromkeys(_set("exactly precisely only"), (NEITHER, NEITHER)),
}
# The effect on the phrase itself, and on the rest of its clause (Barwise and Cooper 1981).
_QUANTIFIERS = {
    **BOUNDS,
    **dict.fromkeys(_set("no no_one no-one nobody none nothing neither few little not_a_single not_one"), (DOWN, DOWN)),
    **dict.fromkeys(_set("every each all everyone everybody everything any anyone anybody anything"), (DOWN, UP)),
    **dict.fromkeys(_set("not_every not_all not_everyone not_everybody not_everything"), (UP, DOWN)),
    **dict.fromkeys(_set("not_many not_much"), (DOWN, DOWN)),
    **dict.fromkeys(_set("most half"), (NEITHER, UP)),
}
VAGUE = _set("many several few various other numerous more such")
SINGLING_OUT = _set("only first last favorite favourite")

NEGATIONS = _set("not n't never neither nor nowhere rarely seldom hardly scarcely barely")
LACKING = _set("without sans")
REPLACING = {("instead", "of"), ("rather", "than")}
CONDITIONS = _set("if whenever wherever when whether")
SUPPOSING = _set("provided providing assuming supposing")
FREE_RELATIVES = _set("whoever whatever whichever")
WONDERING = _set("ask wonder know see check")
SUBORDINATORS = _set(
    "because although though while whereas so when after before since until if unless as even whenever once"
)
HABITS = _set("can ca must should do never always")

# Negative of a clause; of a clause or a thing; and of what someone is kept from doing.
DENYING = _set(
    "doubt dispute fail decline neglect forget hesitate doubtful unlikely improbable impossible inconceivable "
    "reluctant loath failure inability reluctance unwillingness impossibility"
)
EXCLUDING = _set("deny refuse lack avoid forbid prohibit ban bar outlaw prevent preclude exclude omit shun rule_out")
ABSENT = _set("absence denial refusal prohibition avoidance prevention want free devoid empty illegal absent lacking")
ABSENT_FROM = _set("of from on against in")
HINDERING = _set("keep stop refrain abstain discourage dissuade deter")

_PREFIXED = re.compile(r"(?:un|in|im|il|ir|dis|non-?)(.{4,})")


def quantifier(words: list[str]) -> tuple[str, tuple[int, int]] | None:
    """The longest one that these words start with, and its effects."""
    starts = (" ".join(words[:length]) for length in range(len(words), 0, -1))
    return next(((start, _QUANTIFIERS[start]) for start in starts if start in _QUANTIFIERS), None)


def is_negative(adjective: str, lexicon: Lexicon) -> bool:
    """Whether it is another with a negative prefix, as "unable" and "illegal" are."""
    return bool((found := _PREFIXED.fullmatch(adjective)) and found[1] in lexicon.adjectives)
