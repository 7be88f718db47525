"""The key under which spellings of one name meet. Keys decide entity ids, so they are part of the store format."""

import re
import unicodedata
from functools import lru_cache

from kgplatform.runtime.ids import content_digest

LEGAL_FORMS = frozenset(
    "inc incorporated corp corporation co cos company ltd limited plc llc llp lp ag sa nv bv ab spa gmbh pty".split()
)
_SAME = {
    "us": "united states",
    "usa": "united states",
    "united states of america": "united states",
    "uk": "united kingdom",
    "un": "united nations",
    "eu": "european union",
}
SPACES = re.compile("[\xa0\u1680\u2000-\u200a\u202f\u205f\u3000]")
_INVISIBLE = re.compile("[\xad\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]")  # joiners change a word
_ACCENTS = re.compile("(?<=[a-z])[\u0300-\u036f]+")
_STROKED = str.maketrans("øłđı", "oldi")
_SPELLED_FORMS = {"incorporated": "inc", "corporation": "corp", "company": "co", "cos": "co", "limited": "ltd"}
_POSSESSIVE = re.compile(r"['’]s?$")
_SEPARATORS = re.compile(r"[\s,\-‐–'’\"“”()<>]+")

# The kinds of argument. All but PRONOUN are stored on mentions.
NAME = "name"  # a proper name found in text
SURE = "sure"  # such a name, whose document leaves no doubt that it is a person's or a place's
NOUN = "noun"  # a common noun, adjective, amount or date
GIVEN = "given"  # a name from the user's own triples
PRONOUN = "pronoun"  # a reference with no certain antecedent
UNTYPED = "thing"
MAX_NAME = 2_000  # characters of a relation, an id or a name found in text, which always fit a range index
RANGE_INDEX_BYTES = 8_100  # the longest string that Neo4j's range index holds, less a margin
MAX_GIVEN_BYTES = 32_000  # of a name in the user's own triples; the same for its text index
type Span = tuple[int, int]


def tidy(text: str) -> str:
    """One spelling for texts that look the same: plain single spaces, composed accents, and nothing invisible."""
    if not text.isascii():
        text = unicodedata.normalize("NFC", _INVISIBLE.sub("", SPACES.sub(" ", text)))
    return (re.sub("  +", " ", text) if "  " in text else text).strip()


def unaccented(text: str) -> str:
    """Of Latin letters in lower case. In other scripts a mark makes another letter."""
    if text.isascii():
        return text
    return unicodedata.normalize("NFC", _ACCENTS.sub("", unicodedata.normalize("NFD", text.translate(_STROKED))))


def _words(text: str) -> list[str]:
    text = _POSSESSIVE.sub("", unaccented(unicodedata.normalize("NFKC", text).casefold()).strip())
    return _SEPARATORS.sub(" ", text.replace(".", "").replace("&", " and ")).split()


@lru_cache(maxsize=1 << 16)
def legal_form(text: str) -> str:
    """The form that a company's name ends in, as `inc`; or nothing."""
    words = _words(text)
    return _SPELLED_FORMS.get(words[-1], words[-1]) if len(words) > 1 and words[-1] in LEGAL_FORMS else ""


@lru_cache(maxsize=1 << 16)
def name_words(text: str) -> tuple[str, ...]:
    """The words that identify a proper name: no case, article, possessive, punctuation or legal form."""
    words = _words(text)
    if len(words) > 1 and words[0] == "the":
        del words[0]
    while len(words) > 1 and (words[-1] in LEGAL_FORMS or words[-1] == "and"):
        words.pop()
    name = " ".join(words) or text
    return tuple(_SAME.get(name, name).split())


def name_key(text: str, kind: str) -> str:
    """`name:apple` for the company in any spelling, and `noun:apple` for the fruit."""
    if kind == NOUN or (kind == GIVEN and text == text.lower()):
        return "noun:" + text.casefold()
    return "name:" + " ".join(name_words(text))


def abbreviates(short: str, full: str) -> bool:
    """Whether the letters of one lower-case name come in order in a longer one, from its first."""
    letters = iter(full)
    return short != full and short[:1] == full[:1] and all(letter in letters for letter in short if letter.isalnum())


def written_otherwise(key: str) -> list[str]:
    """The key of a name of two words as one word, or those of a name of one word as two."""
    words = key[5:].split() if key.startswith("name:") and len(key) < 45 else []
    if len(words) == 1:
        return [f"{key[:cut]} {key[cut:]}" for cut in range(7, len(key) - 1)]
    return [key.replace(" ", "")] if len(words) == 2 and min(map(len, words)) > 1 else []


def family_of(key: str) -> str:
    """Keys of a family are resolved together: `name:barack obama` and `name:obama` are in `name:obama`."""
    family = "name:" + key[5:].rpartition(" ")[2] if key.startswith("name:") else key
    return family[:5] + content_digest(family) if is_longer(family, RANGE_INDEX_BYTES) else family


def is_longer(text: str, limit: int) -> bool:
    """Whether a text takes more than so many bytes in UTF-8, which is how Neo4j's indexes count."""
    return len(text) * 4 > limit and len(text.encode(errors="surrogatepass")) > limit
