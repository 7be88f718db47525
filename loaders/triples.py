"""Users' own triples, from tables and from parsed NewsSpike."""

import re
import unicodedata
from collections.abc import Callable, Iterator
from functools import lru_cache

from kgplatform.corpus.records import Argument, Mention, Sentence
from kgplatform.language.entities import Alias
from kgplatform.language.lexicon import Lexicon
from kgplatform.language.names import GIVEN, MAX_GIVEN_BYTES, MAX_NAME, SPACES, UNTYPED, Span, is_longer, name_key, tidy
from kgplatform.loaders.columns import cells, column_name, note_unread
from kgplatform.loaders.dates import Dates
from kgplatform.loaders.files import Source
from kgplatform.loaders.newsspike import is_newsspike, read_newsspike
from kgplatform.loaders.tables import read_table
from kgplatform.runtime.errors import InputError

READER = 2  # a new number makes the next ingest of an unchanged file read it again
_TRIPLE = ["subject|head", "relation|predicate", "object|tail"]
_OPTIONAL = ["sentence", "subject_type", "object_type", "date", "relation_phrase"]
_WORD = re.compile(r"\w+")


def read_triples(source: Source, lexicon: Callable[[], Lexicon]) -> Iterator[Sentence]:
    """A sentence for each row. Names and relations stay as they are given."""
    required = [f"{names}|rels|pred_in_context_infos" for names in _TRIPLE]
    dates = Dates(source, required)
    for line, row in read_table(source, required):
        if is_newsspike(row):
            sentence = read_newsspike(source, line, row, lexicon(), dates)
        elif values := cells(source, line, row, _TRIPLE, _OPTIONAL):
            note_unread(source, row, *_TRIPLE, *_OPTIONAL)
            subject, relation, object_, text, subject_type, object_type, day, phrase = values
            subject, relation, object_ = tidy(subject), " ".join(tidy(relation).split()), tidy(object_)
            if not (subject and relation and object_):
                source.skip("a name or relation with nothing visible", line)
                continue
            first, second = _find(subject, text), _find(object_, text)
            mention = Mention(
                Argument(subject, _type(subject_type), GIVEN, first),
                relation,
                Argument(object_, _type(object_type), GIVEN, second),
                _find(phrase or relation, text) or _between(first, second, text),
            )
            sentence = Sentence(text, [mention], dates.read(day, line))
        else:
            continue
        if sentence and any(map(_is_too_long, sentence.mentions)):
            source.skip(f"a name of over {MAX_GIVEN_BYTES:,} bytes or a relation of over {MAX_NAME:,} characters", line)
        elif sentence:
            yield sentence


def read_aliases(source: Source) -> list[Alias]:
    """A table of `name`, with an `alias`, a `type`, or both. A spelling may belong to one name only."""
    aliases = []
    said: dict[tuple[str, str], str] = {}
    for line, row in read_table(source, ["name|entity", "alias|type"]):
        if not (values := cells(source, line, row, ["name|entity"], ["alias", "type"])):
            continue
        note_unread(source, row, "name|entity", "alias", "type")
        name, alias, type_ = tidy(values[0]), values[1] and tidy(values[1]), values[2] and _type(values[2])
        if not (alias or type_):
            source.skip("no alias or type", line)
            continue
        if max(len(name), len(alias or "")) > MAX_NAME:
            raise InputError(f"{source.place(line)}: a name may have {MAX_NAME:,} characters.")
        for what, text, value in (("name", name, name), ("name", alias, name), ("type", name, type_)):
            if text and value and (earlier := said.setdefault((what, name_key(text, GIVEN)), value)) != value:
                raise InputError(f"{source.place(line)}: {text} already has the {what} {earlier}.")
        aliases.append(Alias(name, alias, type_))
    return list(dict.fromkeys(aliases))


def _is_too_long(mention: Mention) -> bool:
    subject, object_ = (is_longer(end.text, MAX_GIVEN_BYTES) for end in (mention.subject, mention.object))
    return subject or object_ or len(mention.relation) > MAX_NAME


@lru_cache(maxsize=4096)
def _type(text: str | None) -> str:
    """The first level of a type, so that FIGER's `/person/artist` is `person`."""
    return column_name(unicodedata.normalize("NFKC", tidy(text or "")).strip("/.").split("/")[0]) or UNTYPED


def _find(words: str, sentence: str | None) -> Span | None:
    """Where the words first start a word, in any case, and on to that word's end. A pattern each would be slow."""
    words, sentence, at = _lower(words), _lower(sentence or ""), -1
    while (at := sentence.find(words, at + 1)) >= 0:
        if not (at and _WORD.match(sentence, at - 1)):
            rest = _WORD.match(sentence, at + len(words))
            return at, rest.end() if rest else at + len(words)
    return None


def _lower(text: str) -> str:
    return (
        SPACES.sub(" ", text).replace("İ", "i").lower()
    )  # the one letter that would become two, and shift the offsets


def _between(first: Span | None, second: Span | None, sentence: str | None) -> Span | None:
    """The words between the arguments, or failing those the whole sentence, stand in for an inflected relation."""
    if (
        first
        and second
        and sentence
        and (match := re.compile(r"\S(.*\S)?").search(sentence, min(first, second)[1], max(first, second)[0]))
    ):
        return match.span()
    return (0, len(sentence)) if sentence else None
