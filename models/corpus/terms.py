"""What a bracket defines: an acronym, as in "Northern Millers Authority (NMA)", or a contract's term."""

import re

from kgplatform.language.lexicon import Lexicon
from kgplatform.language.names import NOUN, UNTYPED, abbreviates
from kgplatform.language.phrases import FUNCTION_WORDS
from kgplatform.models.corpus.words import Parse, Referent, Word

_ACRONYM = re.compile(r"(?=(?:[^A-Z]*[A-Z]){2})[A-Za-z][\w&.-]{1,9}")
_TERM = re.compile(r"[\"“]([^\"“”]{1,40}?)[,.]?[\"”]")


def define(word: Word, parse: Parse, terms: dict[str, Referent], lexicon: Lexicon) -> None:
    """Add to `terms` what the bracket after a word defines."""
    before = [other for other in parse.words if other.end <= word.end]
    if quoted := _TERM.findall(word.bracket):
        if party := _party(before):
            terms.update(dict.fromkeys(quoted, party))
    elif _ACRONYM.fullmatch(short := re.split(r"[;,]", word.bracket)[0]) and (
        full := _spelled_out(short, before, parse, lexicon)
    ):
        terms[short] = word.referent = full
    elif word.aside and _ACRONYM.fullmatch(word.text) and abbreviates(word.lower, word.bracket.lower()):
        names = [other.referent for other in word.aside.words if other.referent]
        if len(names) == 1:
            terms[word.text] = word.referent = names[0]


def _party(before: list[Word]) -> Referent | None:
    """The name that a description follows, as in "Acme, a Delaware corporation", or else the name just before."""
    for i in reversed(range(len(before) - 1)):
        if before[i].bracket:
            break
        described = [word.lower for word in before[i + 1 : i + 3]] in (
            [",", "a"],
            [",", "an"],
            [",", "with"],
            [",", "of"],
        )
        nearer = before[-1].referent and before[-1].referent.type != "location"
        party = described or (before[i].label == "COMPANY" and not nearer)
        if party and (name := before[i].referent) and name.type != "location":
            return name
    last = before[-2] if before[-1].text == "." and before[1:] else before[-1]
    return last.referent


def _spelled_out(short: str, before: list[Word], parse: Parse, lexicon: Lexicon) -> Referent | None:
    """The fewest words before it that begin with its first letter and hold the others (Schwartz and Hearst 2003)."""
    letters, last = re.sub(r"(?<=[A-Z])s$|\W", "", short).lower(), before[-1]
    if last.referent and abbreviates(letters, last.referent.text.lower()):
        return last.referent
    found = None
    for word in reversed(before[-len(letters) - 3 :]):
        text = parse.text[word.start : last.end]
        if (
            word.tag in (",", ":")
            or (word.is_verb and word.tag not in ("VBN", "VBG"))
            or (word.bracket and word is not last)
        ):
            break
        if word.lower not in FUNCTION_WORDS and abbreviates(letters, text.lower()):
            initials = "".join(part[0] for part in re.findall(r"\w+", text.lower()) if part not in FUNCTION_WORDS)
            found = text if not found or initials == letters else found
    if not found:
        return None
    if last.referent:
        last.opening = last.end - len(found)
        return last.referent._replace(text=found)
    last.opening, name = last.end - len(found), found[: len(found) - len(last.text)].lower() + last.lemma
    return Referent(name, lexicon.noun_type(name.split()) or UNTYPED, NOUN)
