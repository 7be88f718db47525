"""Names that are certain from their form, and the letter case of a sentence in capitals."""

import re
from collections.abc import Iterator

from kgplatform.language.lexicon import Lexicon
from kgplatform.language.names import Span
from kgplatform.language.phrases import FUNCTION_WORDS
from kgplatform.models.corpus.times import MONTHS

_CAPITAL = r"[A-ZÀ-ÖØ-ÞĀ-Ž]"
_WORD = rf"{_CAPITAL}[\w-]*"
_RUN = re.compile(rf"(?<![\w.-])(?:(?:St|Mt)\. )?{_WORD}(?: {_WORD})*")
_OF = re.compile(rf" of (?:the )?(?:(?:St|Mt)\. )?{_WORD}(?: {_WORD})*(?![\w.'’-]\w)")
_NUMBER = re.compile(r" \d{1,4}[A-Z]?(?![\w%/:-]|[.,]\d)(?: ([a-z]+))?")
_SUFFIX = re.compile(r",? (?:Jr|Sr)\b(?:\.(?=,| [a-z(]))?")
_OWNED = re.compile(rf"['’]s ({_WORD})(?! {_CAPITAL}|[\w'’-])")
_EXCLAIMED = re.compile(rf"!(?: {_WORD})*(?= [a-z])")
_NICKNAME = re.compile(rf' ["“]{_WORD}["”](?: {_WORD})+')
_QUOTED = re.compile(rf'(?<!\S)["“]({_CAPITAL}[^"“”]{{1,70}}?)[,.]?["”]')
_PHRASE = re.compile(
    rf"(?<!\S){_WORD}['’]?s?(?:(?: (?:of|the|to|in|on|a|for|from|at|with|&)){{0,2}} {_WORD}(?:['’]s?)?){{1,9}}"
)
_INSTITUTIONS = frozenset("organization building location government government_agency military geography".split())


def formed_names(paragraph: str, lexicon: Lexicon, title: str | None) -> Iterator[tuple[Span, str]]:
    """Each with its label: "Battle of Hastings", "Skylark 7", "Darvel's Bakery", a song in quotes, the title."""
    if title and any(word.lower() in FUNCTION_WORDS or not word.istitle() for word in title.split()[1:]):
        at = paragraph.find(title)
        while at >= 0:
            if not paragraph[at - 1 : at].isalnum() and not re.match(
                rf"\w| {_CAPITAL}", paragraph[at + len(title) :][:2]
            ):
                yield (at, at + len(title)), "NAME"
            at = paragraph.find(title, at + len(title))
    for match in _QUOTED.finditer(paragraph):
        if " " in match[1] and is_capitalised(match[1]) and "!" not in match[1][-1:]:
            yield match.span(1), "NAME"
    for match in _RUN.finditer(paragraph):
        (start, end), words = match.span(), match[0].lower().split()
        opens = not start or paragraph[max(start - 2, 0)] in '.!?:"“' or paragraph[start - 1] in '"“'
        if words[0] in FUNCTION_WORDS or (opens and lexicon.knows(words[0]) and words[0] not in lexicon.nouns):
            start, words = start + len(words[0]) + 1, words[1:]
        if words and (found := _continued(paragraph, end, words, opens, lexicon)):
            if found[1] == "PERSON":  # whose title stays apart
                while len(words) > 2 and lexicon.nouns.get(words[0]) == "person" and words[0] not in lexicon.genders:
                    start, words = start + len(words[0]) + 1, words[1:]
            yield (start, found[0]), found[1]


def _continued(paragraph: str, end: int, words: list[str], opens: bool, lexicon: Lexicon) -> tuple[int, str] | None:
    """Where a run of capitalised words ends as a name, if that is further on."""
    kind = lexicon.nouns.get(words[-1])
    if more := _SUFFIX.match(paragraph, end) or _NICKNAME.match(paragraph, end):
        return (more.end(), "PERSON") if more[0][-1] in "r." or words[-1] in lexicon.genders or not kind else None
    if words[-1] in ("jr", "sr"):
        return end + bool(re.match(r"\.(,| [a-z(])", paragraph[end : end + 3])), "PERSON"
    plain = opens and len(words) == 1 and lexicon.knows(words[0])  # its capital shows nothing
    if more := _OF.match(paragraph, end):
        if re.match(rf",? (?:and|for|&) {_CAPITAL}", paragraph[more.end() : more.end() + 8]):
            return None  # the recogniser knows better where it ends
        named = kind not in (None, "person", "time") and not (plain and kind not in _INSTITUTIONS)
        return (more.end(), "NAME") if named and (len(words) == 1 or words[0] not in lexicon.genders) else None
    if more := _NUMBER.match(paragraph, end):
        counts = more[1] and more[1] not in FUNCTION_WORDS and not (lexicon.is_finite(more[1]) and more[1][-1] != "s")
        dated = (
            kind == "time"
            or words[-1] in MONTHS
            or words[-1] == "sept"
            or len(words[-1]) == 3
            or re.match(rf" (1[89]|20)\d\d| \d+ {_CAPITAL}", paragraph[end:][:8])
        )
        return None if counts or dated or kind == "person" else (more.start(1) - 1 if more[1] else more.end(), "NAME")
    if more := _OWNED.match(paragraph, end):
        shop = lexicon.nouns.get(more[1].lower()) in ("building", "product") or words[0] in ("st.", "saint")
        return (more.end(), "NAME") if shop and " ".join(words) not in lexicon.places and len(words) < 3 else None
    if (more := _EXCLAIMED.match(paragraph, end)) and (more[0] == "!" or (opens and not lexicon.knows(words[-1]))):
        return (more.end(), "NAME") if more[0] == "!" or lexicon.knows(more[0].split()[1]) else None
    return None


def titles_of_works(sentence: str, lexicon: Lexicon) -> Iterator[Span]:
    """Too unsure to parse as one word, but worth finding: short quotations, and common words in capitals."""
    for match in _QUOTED.finditer(sentence):
        if match[1].count(" ") < 6 and match.start() > 1 and sentence[match.start() - 2].isalnum():
            yield match.span(1)
    for match in _PHRASE.finditer(sentence, 0 if sentence.startswith("The ") else 1):
        words = [word.lower() for word in match[0].split() if not word.islower()]
        common = [
            word for word in words if word in FUNCTION_WORDS or (lexicon.knows(word) and word not in lexicon.others)
        ]
        worded = any(word in FUNCTION_WORDS or lexicon.is_finite(word) for word in match[0].lower().split()[1:])
        if worded and words[0] in common and 3 * len(common) > 2 * len(words) and words[-1] not in MONTHS:
            yield match.span()


def is_capitalised(text: str) -> bool:
    """As a name or the title of a work is."""
    return all(word in FUNCTION_WORDS or not word.islower() for word in text.split()) and len(text.split()) < 12


def recased(paragraph: str, lexicon: Lexicon) -> str:
    """A parser needs lower case. An unknown word is taken for a name, and so are the nouns that follow it."""
    if not paragraph.isupper() or len(paragraph.lower()) != len(paragraph):
        return paragraph
    naming = False

    def case(match: re.Match[str]) -> str:
        nonlocal naming
        word = match[0].lower()
        plain = word in FUNCTION_WORDS or (lexicon.is_finite(word) and not (naming and word[-1] == "s" and past))
        proper = not lexicon.knows(word) or word in lexicon.places or (word in lexicon.others and word[-2:] != "ly")
        follows = naming and paragraph[match.start() - 2].isalpha() and lexicon.noun_lemma(word) in lexicon.nouns
        naming = not plain and (proper or follows)
        opens = not match.start() or paragraph[match.start() - 2] in ".!?"
        return word.capitalize() if naming or opens or word in MONTHS[:4] + MONTHS[5:] else word

    past = bool(re.search(r"ED\b", paragraph))
    found = re.sub(r"(?<![\w'’])[^\W\d_]+(?:['’][A-Z]+)?(?!\w)", case, paragraph)
    return found if len(found) == len(paragraph) else paragraph
