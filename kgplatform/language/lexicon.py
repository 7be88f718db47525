"""English words: lemmas, verb forms, the types of common nouns and the gender of first names."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, lru_cache

from kgplatform.language.relation import MODALS

_VERB_ENDINGS = [("ies", "y"), ("ied", "y"), ("s", ""), ("es", ""), ("ed", "e"), ("ed", ""), ("ing", "e"), ("ing", "")]
_NOUN_ENDINGS = [("ies", "y"), ("s", ""), ("es", ""), ("men", "man")]
_ADJECTIVE_ENDINGS = [("ier", "y"), ("iest", "y"), ("er", ""), ("er", "e"), ("est", ""), ("est", "e")]
_RARE_PLURALS = [("ves", "f"), ("ves", "fe"), ("i", "us"), ("ae", "a")]  # a known noun has these as exceptions
_CONTRACTIONS = {"'s": "be", "'re": "be", "'m": "be", "'ve": "have", "'d": "would", "'ll": "will", "ca": "can"}
_UNCHANGED = frozenset(
    "bet bid broadcast burst cast cost cut forecast hit hurt let offset put quit read set shed shut split spread "
    "thrust undercut upset".split()
)
_PAST = {"be": "was", "bear": "bore", "go": "went", "beat": "beat", "lie": "lay", "work": "worked", "show": "showed"}
_PARTICIPLE = {
    **{verb: verb for verb in ("become", "come", "overcome", "run")},
    **{"be": "been", "bear": "born", "get": "got", "strike": "struck", "work": "worked"},
}
_PRESENT = {"be": "is", "have": "has"}
_DOUBLED = re.compile(r"(.+([^aeiou]))\2(?:ed|ing|er|est|es)")
_PARTICIPLE_FORM = re.compile(r"(en|[wr]n|one|un[gk]?|um|ain)$")


@dataclass(frozen=True, eq=False)
class Lexicon:
    verbs: frozenset[str]
    adjectives: frozenset[str]
    nouns: dict[str, str]  # lemma -> the type of its commonest sense
    abstract: frozenset[str]  # nouns for acts and ideas, which a verb can take as part of itself: "declare war"
    places: frozenset[str]  # names of countries, states and capitals
    others: frozenset[str]  # adverbs and proper nouns
    irregular_verbs: dict[str, str]  # form -> lemma
    irregular_nouns: dict[str, str]
    genders: dict[str, str]  # first name -> "m", "f", or "" if both
    homelands: dict[str, str]  # "turkish" -> "Turkey"
    roles: frozenset[str]  # nouns that can name a person, though their commonest sense may be another
    motion: frozenset[str]  # verbs of going somewhere
    thwarting: frozenset[str]  # verbs of preventing, refusing, delaying and giving up
    untrue: frozenset[str]  # adjectives and adverbs that call a statement false

    def verb_lemma(self, word: str) -> str:
        """The lemma of an inflected verb."""
        word = word.lower().replace("’", "'")
        known = _CONTRACTIONS.get(word) or self.irregular_verbs.get(word)
        return known or _stem(word, _VERB_ENDINGS, self.verbs)

    def noun_lemma(self, word: str) -> str:
        """The singular of a plural noun."""
        word = word.lower()
        return self.irregular_nouns.get(word) or _stem(word, _NOUN_ENDINGS, self.nouns)

    def lemmas(self, word: str) -> list[str]:
        """What a lower-case word may be a form of. For an unknown word, that is whatever its ending allows."""
        stems = _stems(word, _NOUN_ENDINGS), _stems(word, _VERB_ENDINGS), _stems(word, _ADJECTIVE_ENDINGS)
        known = zip(stems, (self.nouns, self.verbs, self.adjectives), strict=True)
        found = [stem for some, words in known for stem in some if stem in words]
        found += filter(None, (self.irregular_nouns.get(word), self.irregular_verbs.get(word)))
        found += ["person"] * (word == "people")
        if not (word in self.nouns or word in self.verbs or word in self.adjectives):
            found += [stem for some in (*stems, _stems(word, _RARE_PLURALS)) for stem in some]
            found += [doubled[1]] if (doubled := _DOUBLED.fullmatch(word)) else []
        return list(dict.fromkeys(found))

    def lists(self, word: str) -> bool:
        return word in self.nouns or word in self.verbs or word in self.adjectives or word in self.others

    def knows(self, word: str) -> bool:
        """Whether it is a listed word, or a form of one."""
        return self._knows(word)

    @cached_property
    def _knows(self) -> Callable[[str], bool]:
        return lru_cache(maxsize=1 << 16)(lambda word: any(map(self.lists, (word.lower(), *self.lemmas(word.lower())))))

    def is_finite(self, word: str) -> bool:
        """Whether a word in lower case can be a verb with a tense, other than the bare present."""
        if word in MODALS or word in ("is", "are", "was", "were", "has", "have", "had") or word in _UNCHANGED:
            return True
        return word.islower() and not word.endswith("ing") and self.verb_lemma(word) != word

    def noun_type(self, words: list[str]) -> str | None:
        """The type of a compound noun, or else of its longest known ending."""
        return next(filter(None, (self.nouns.get(" ".join(words[i:])) for i in range(len(words)))), None)

    def present(self, verb: str) -> str:
        if re.search(r"[^aeiou]y$", verb):
            return verb[:-1] + "ies"
        return _PRESENT.get(verb) or verb + ("es" if verb.endswith(("s", "x", "z", "ch", "sh", "o")) else "s")

    def past(self, verb: str) -> str:
        return _PAST.get(verb) or self._past_form(verb, participle=False)

    def participle(self, verb: str) -> str:
        return _PARTICIPLE.get(verb) or self._past_form(verb, participle=True)

    def _past_form(self, verb: str, participle: bool) -> str:
        if verb in _UNCHANGED:
            return verb
        if forms := self._past_forms.get(verb):
            return max(forms, key=lambda form: (bool(_PARTICIPLE_FORM.search(form)) == participle, -len(form)))
        return re.sub(r"(?<=[^aeiou])y$", "i", verb).removesuffix("e") + "ed"

    @cached_property
    def _past_forms(self) -> dict[str, list[str]]:
        forms: dict[str, list[str]] = {}
        for form, verb in sorted(self.irregular_verbs.items()):
            if form != verb and not form.endswith(("ing", "es", "has")):
                forms.setdefault(verb, []).append(form)
        return forms


def _stems(word: str, endings: list[tuple[str, str]]) -> list[str]:
    if word.endswith("ss"):
        return []
    return [word[: -len(ending)] + tail for ending, tail in endings if word.endswith(ending)]


def _stem(word: str, endings: list[tuple[str, str]], known: frozenset[str] | dict[str, str]) -> str:
    return next((stem for stem in _stems(word, endings) if stem in known), word)
