"""Wordnets: the database files through NLTK, and WN-LMF through wn. Neither reader uses the network."""

import io
import re
import warnings
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import combinations, product
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from kgplatform.knowledge.records import Sense, concept, relation_named
from kgplatform.loaders.assertions import Assertion
from kgplatform.loaders.files import Source, sources
from kgplatform.runtime.errors import InputError, first_line
from kgplatform.runtime.reading import Reading, Skipped

_KINDS = ("IsA", "InstanceOf")
_USED = (*_KINDS, "Entails", "SimilarTo", "Antonym")
_POINTERS = {
    "IsA": "hypernyms",
    "InstanceOf": "instance_hypernyms",
    "Entails": "entailments",
    "SimilarTo": "similar_tos",
}
_LEXICOGRAPHER_FILES = 45
_LMF_HEADER = (
    b'<?xml version="1.0" encoding="UTF-8"?>\n'
    b'<!DOCTYPE LexicalResource SYSTEM "http://globalwordnet.github.io/schemas/WN-LMF-%s.dtd">\n'
)


@dataclass
class Wordnet:
    """What one or more files hold. Their relations may point into each other."""

    words: dict[str, list[str]] = field(default_factory=dict)  # of each synset, and of each sense of WN-LMF
    synsets: list[str] = field(default_factory=list)
    relations: dict[tuple[str, str, str], None] = field(default_factory=dict)  # between keys of `words`, in order
    uses: dict[str, dict[str, float]] = field(default_factory=lambda: defaultdict(dict))  # noun -> synset -> count

    def add_noun(self, word: str, synset: str, count: int) -> None:
        """Senses come commonest first. Most have no count, so their rank adds to it."""
        uses = self.uses[concept(word)]
        uses.setdefault(synset, count + 1 / (len(uses) + 1))

    def assertions(self, file: Source) -> Iterator[Assertion]:
        """A row for each two words. They are numbered by their synset or relation, in place of a line."""
        for number, synset in enumerate(self.synsets, 1):
            for one, other in combinations(self.words[synset], 2):
                yield number, one, "Synonym", other, 1.0
        for number, (start, relation, end) in enumerate(self.relations, 1):
            if not (self.words.get(start) and self.words.get(end)):
                file.skip("a relation whose other end is in none of these files", number)
            for head, tail in product(self.words.get(start, ()), self.words.get(end, ())):
                yield number, head, relation, tail, 1.0

    def senses(self) -> list[Sense]:
        senses: dict[str, Sense] = {}
        for word, uses in self.uses.items():
            total = sum(uses.values())
            for synset, count in uses.items():
                senses.setdefault(synset, Sense(synset, {}, [])).shares[word] = count / total
        for start, relation, end in self.relations:
            if relation in _KINDS and start in senses:
                senses[start].parents.append(end)
        return list(senses.values())


def open_wordnet(folder: Path) -> Any:
    import nltk
    from nltk.corpus.reader import WordNetCorpusReader

    class Reader(WordNetCorpusReader):  # type: ignore[misc]
        def map_wn(self, version: str = "") -> None:
            """NLTK would load its own copy of WordNet here, to map other languages to it."""

        def open(self, file: str) -> Any:
            """Debian's copy has no `lexnames`, which only names the lexicographer files."""
            if file == "lexnames" and not (folder / file).exists():
                return io.StringIO("".join(f"{i} {i} 0\n" for i in range(_LEXICOGRAPHER_FILES)))
            return super().open(file)

    nltk.data.path.append(str(folder))  # NLTK reads only below the folders on this list
    with warnings.catch_warnings(action="ignore"):
        return Reader(str(folder), None)


def sense_counts(folder: Path) -> dict[str, int]:
    """How often each sense key was tagged in WordNet's corpora, if the folder says."""
    path = folder / "cntlist.rev"
    lines = path.read_text().splitlines() if path.exists() else []
    return {key: int(count) for key, _, count in map(str.split, lines)}


def word_counts(folder: Path) -> Counter[str]:
    """The same for each word, over all its senses."""
    uses = Counter[str]()
    for key, count in sense_counts(folder).items():
        uses[key.partition("%")[0]] += count
    return uses


def read_wordnets(paths: Sequence[Path], language: str, skipped: Skipped, counts: Mapping[str, int]) -> Wordnet:
    """Each path is a folder of database files or one of those files, or else WN-LMF or a folder of it.

    `counts` are by sense key, for the senses of WN-LMF that have none of their own.
    """
    wordnet, folders = Wordnet(), {path: _database_folder(path) for path in paths}
    lmf = [path for path in paths if not folders[path]]
    with sources(lmf, Reading("text"), skipped) as files:
        for folder in sorted(set(filter(None, folders.values()))):
            try:
                _read_database(folder, wordnet)
            except Exception as error:  # NLTK's parser lets through whatever a damaged line raises
                raise InputError(f"{folder} holds no whole WordNet database: {first_line(error)}") from error
        for file in files:
            if ".xml" in file.path.suffixes or not any(path in file.path.parents for path in lmf):
                _read_lmf(file, language, counts, wordnet)
            else:
                skipped.add("unknown kind of file", file.name)  # such as a folder's licence
    return wordnet


def _database_folder(path: Path) -> Path | None:
    """The folder of database files that a path is, holds, or names a file of."""
    inside = re.fullmatch(r"(data|index)\.[a-z]+|[a-z]+\.exc|cntlist(\.rev)?|lexnames|\w+\.vrb", path.name)
    places = [path, path / "dict", *([path.parent] if inside else [])]
    return next((place.resolve() for place in places if (place / "data.noun").is_file()), None)


def _read_database(folder: Path, into: Wordnet) -> None:
    reader, tagged = open_wordnet(folder), sense_counts(folder)
    version = reader.get_version()

    def key(synset: Any) -> str:
        return f"wn{version}-{synset.offset():08}-{synset.pos()}"

    for synset in reader.all_synsets():
        into.synsets.append(key(synset))
        into.words[key(synset)] = synset.lemma_names()
        for relation, method in _POINTERS.items():
            for other in sorted(getattr(synset, method)()):
                into.relations[key(synset), relation, key(other)] = None
        for lemma in synset.lemmas():
            for other in lemma.antonyms():
                into.words[lemma.key()], into.words[other.key()] = [lemma.name()], [other.name()]
                into.relations[lemma.key(), "Antonym", other.key()] = None
    for word in reader.all_lemma_names("n"):
        for lemma in reader.lemmas(word, "n"):
            into.add_noun(word, key(lemma.synset()), tagged.get(lemma.key(), 0))


def _read_lmf(file: Source, language: str, counts: Mapping[str, int], into: Wordnet) -> None:
    for lexicon in _lexicons(file):
        if lexicon["language"].split("-")[0].lower() != language:
            file.skip(f"a lexicon that is not of the language {language}", 1)
            continue
        synsets = lexicon.get("synsets", [])
        into.synsets += [synset["id"] for synset in synsets if not synset.get("external")]
        for synset in synsets:
            into.words.setdefault(synset["id"], [])
            _add_relations(file, synset, into)
        for entry in lexicon.get("entries", []):
            lemma = entry.get("lemma") or {}
            for sense in sorted(entry.get("senses", []), key=lambda sense: int(sense.get("n", 0))):
                _add_relations(file, sense, into)
                if (word := lemma.get("writtenForm")) and "synset" in sense:
                    into.words[sense["id"]] = [word]
                    into.words.setdefault(sense["synset"], []).append(word)
                    if lemma["partOfSpeech"] == "n":
                        own = sum(count["value"] for count in sense.get("counts", []))
                        into.add_noun(word, sense["synset"], own or counts.get(_sense_key(word, sense["id"]), 0))


def _sense_key(word: str, id_: str) -> str:
    """Open English WordNet writes Princeton's `dog%1:05:00::` as `oewn-dog__1.05.00..`."""
    return f"{word.lower().replace(' ', '_')}%{id_.rpartition('__')[2].replace('.', ':')}"


def _add_relations(file: Source, element: Any, into: Wordnet) -> None:
    for given in element.get("relations", []):
        relation, inverse = relation_named(given["relType"])
        start, end = (given["target"], element["id"]) if inverse else (element["id"], given["target"])
        if relation in _USED:
            into.relations[start, relation, end] = None
        else:
            file.skipped.add("a kind of relation that NLI does not use", f"{file.name}:{element['id']}")


def _lexicons(file: Source) -> list[Any]:
    """wn takes a plain file with one exact header, which even Open English WordNet's own sources lack."""
    from wn import lmf

    with file.open(binary=True) as stream:
        head, root, rest = stream.read().partition(b"<LexicalResource")
    if not root:
        raise InputError(f"{file.name} is neither a WN-LMF file nor a folder of WordNet's database files.")
    version = re.search(rb"WN-LMF-(?:relaxed-)?(\d\.\d)\.dtd", head)
    header = _LMF_HEADER % (version[1] if version else b"1.1")
    with TemporaryDirectory() as folder:
        copy = Path(folder, "lmf.xml")
        copy.write_bytes(header + b"\n" * (head.count(b"\n") - 2) + root + rest)
        try:
            return list(lmf.load(copy, progress_handler=None)["lexicons"])
        except (lmf.LMFError, AssertionError, KeyError, ValueError) as error:  # wn validates by assertions
            raise InputError(f"{file.name} is not valid WN-LMF: {first_line(error.__cause__ or error)}") from error
