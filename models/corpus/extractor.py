"""Texts in, sentences with their mentions out."""

from collections import Counter
from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

from kgplatform.corpus.records import Mention, Sentence
from kgplatform.language.lexicon import Lexicon
from kgplatform.models.corpus.clauses import add_clause
from kgplatform.models.corpus.nominals import add_nominal
from kgplatform.models.corpus.parser import Parser
from kgplatform.models.corpus.prose import paragraphs
from kgplatform.models.corpus.references import Discourse
from kgplatform.models.corpus.triples import Triples
from kgplatform.models.corpus.words import Parse

RULES = 1  # raise it when the rules change what they find, so that a new ingest parses stored documents again
UNPARSABLE = "sentences that could not be analysed"


class Extraction(NamedTuple):
    sentences: list[Sentence]
    left_out: Counter[str]


class Extractor:
    def __init__(self, pipeline: str, lexicon: Lexicon) -> None:
        self._parser = Parser(pipeline, lexicon)
        self._lexicon = lexicon

    def extract(self, texts: Sequence[str]) -> list[Extraction]:
        """Each text is one document: its pronouns and short names are resolved within it."""
        extractions = [Extraction([], Counter()) for _ in texts]
        prose = [list(paragraphs(text, found.left_out)) for text, found in zip(texts, extractions, strict=True)]
        parsed = iter(self._parser.parse([paragraph for text in prose for paragraph in text]))
        for text, found in zip(prose, extractions, strict=True):
            discourse = Discourse(self._lexicon)
            for parses in islice(parsed, len(text)):
                for parse in parses:
                    try:
                        discourse.read(parse)
                        found.sentences.append(Sentence(parse.text, self._mentions(parse)))
                    except Exception:  # whatever one odd tree does to the rules, it must not end a run over a corpus
                        found.left_out[UNPARSABLE] += 1
        return extractions

    def _mentions(self, parse: Parse) -> list[Mention]:
        triples = Triples(parse, self._lexicon)
        for word in parse.words:
            if word.is_verb:
                add_clause(triples, word)
            elif word.children and word.tag[:2] == "NN":
                add_nominal(triples, word)
        return triples.mentions()
