"""Relations as people type them ("was acquired by"), turned into relation text."""

import re

from kgplatform.language.lexicon import Lexicon
from kgplatform.language.relation import MODALS

PREPOSITIONS = frozenset(
    "about above across after against along alongside amid among around as at before behind below beside between "
    "beyond by despite during for from in inside into like near of on onto outside over per since than through "
    "throughout to toward towards under until upon via with within without".split()
)
_ARTICLES = frozenset({"a", "an", "the"})
FUNCTION_WORDS = (
    PREPOSITIONS
    | _ARTICLES
    | MODALS
    | frozenset(
        "and or but nor not no if that this these those which who whom whose when where while because although "
        "am is are was were be been being has have had do does did i we you he she it they me us him her them "
        "my our your his its their all any each every some such up down out off there so".split()
    )
)
_MARKING = MODALS | {"not", "allegedly", "reportedly"}
_ADVERBS = frozenset("also already just now still often then currently recently widely commonly usually".split())
_EMPTY = FUNCTION_WORDS | {"what", "why", "how", "many", "much", "s", "t"}
_WORD = re.compile(r"\d+(?:[.,]\d+)*|[^\W\d_]+")
_UNWRITTEN = MODALS | {"be", "not"}  # a normal form may have these where its phrase does not
_SPELLED_OUT = [(r"\bwon't", "will not"), (r"\bcan't|\bcannot", "can not"), (r"n't\b", " not"), (r"\bnever\b", "not")]


def content_words(text: str) -> list[str]:
    """In lower case."""
    return [word for word in _WORD.findall(text.lower()) if word not in _EMPTY]


def normal_form(phrase: str, lexicon: Lexicon) -> tuple[str, bool]:
    """The relation text for a phrase, and whether its arguments change places, as in a passive with `by`."""
    phrase = phrase.lower().replace("’", "'")
    for pattern, spelled in _SPELLED_OUT:
        phrase = re.sub(pattern, spelled, phrase)
    *governors, clause = re.split(r" to (?=\S)", phrase)
    marker = [word for governor in governors for word in [*_clause(governor, lexicon), "to"]]
    words = _clause(clause, lexicon)
    base = next((i for i, word in enumerate(words) if word not in _MARKING | {"no", "longer"}), 0)
    if (
        len(words) - base in (3, 4)
        and (words[base], words[-1]) == ("be", "by")
        and _is_participle(words[base + 1], lexicon)
    ):
        return " ".join([*marker, *words[:base], lexicon.verb_lemma(words[base + 1]), *words[base + 2 : -1]]), True
    return " ".join(marker + words), False


def stems_of(text: str, lexicon: Lexicon) -> list[str] | None:
    """Strings of which one is in every phrase, in lower case, that has this normal form; None if that is not sure."""
    words = [word for word in text.split() if word.isascii() and word.isalpha() and word not in _UNWRITTEN]
    if not words:
        return None
    word = max(words, key=len)
    forms = [form for form, lemma in lexicon.irregular_verbs.items() if lemma == word]
    return [word[:-1] if word[-1] in "ey" else word, *forms, *["'ve", "’ve"] * (word == "have")]


def _clause(text: str, lexicon: Lexicon) -> list[str]:
    """The words of one verb group without tense and aspect: its modals and negation, then its base."""
    words = [word for word in text.split() if word not in _ARTICLES and word not in _ADVERBS] or text.split()
    marking = _MARKING | ({"no", "longer"} if "no longer " in text else set())
    marker = [word for word in words[:-1] if word in marking]
    words = [word for word in words[:-1] if word not in marker] + words[-1:]
    while len(words) > 1 and _is_auxiliary(lexicon.verb_lemma(words[0]), words[1], lexicon):
        del words[0]
    if not words:
        return marker
    first, *rest = words
    if rest[-1:] == ["by"] and len(rest) < 3 and _is_participle(first, lexicon) and first != lexicon.verb_lemma(first):
        return [*marker, "be", *words]
    # "found" is a verb of its own, and the past of "find": a form that is a lemma stays.
    verb = first if first in lexicon.verbs and first not in ("saw", "fell") else lexicon.verb_lemma(first)
    if verb not in lexicon.verbs and rest and rest[-1] in PREPOSITIONS and first in lexicon.nouns:
        return [*marker, "be", *words]
    return [*marker, verb, *rest]


def _is_auxiliary(verb: str, following: str, lexicon: Lexicon) -> bool:
    if verb == "have":
        return _is_participle(following, lexicon) and following != lexicon.verb_lemma(following)
    if verb == "do":
        return following in lexicon.verbs and following not in PREPOSITIONS
    return verb == "be" and following.endswith("ing") and lexicon.verb_lemma(following) != following


def _is_participle(word: str, lexicon: Lexicon) -> bool:
    verb = lexicon.verb_lemma(word)
    return verb in lexicon.verbs and (word == lexicon.participle(verb) or (word != verb and word.endswith(("ed", "n"))))
