"""Texts in, sentences with their mentions out."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from kgplatform.corpus.records import ROW, Block, Mention, Naming, Sentence
from kgplatform.language.lexicon import Lexicon
from kgplatform.language.names import Span
from kgplatform.models.corpus.clauses import add_clause
from kgplatform.models.corpus.cleaning import clean_words
from kgplatform.models.corpus.confidence import Rater, probability
from kgplatform.models.corpus.forms import is_capitalised
from kgplatform.models.corpus.naming import Names
from kgplatform.models.corpus.namings import Namings
from kgplatform.models.corpus.nominals import add_nominal
from kgplatform.models.corpus.parser import Parser
from kgplatform.models.corpus.prose import SPEAKER, paragraphs
from kgplatform.models.corpus.references import Chooser, Discourse, likeliest
from kgplatform.models.corpus.repairs import repair
from kgplatform.models.corpus.speakers import Speakers
from kgplatform.models.corpus.times import Calendar, Day
from kgplatform.models.corpus.triples import Triples
from kgplatform.models.corpus.words import Parse

UNPARSABLE = "sentences that could not be analysed"


class Excerpt(NamedTuple):
    """One document, or a section of a long one. Its references and short names are resolved within it."""

    blocks: Sequence[Block]
    title: str | None = None
    day: Day | None = None
    stored: bool = False  # whether each block is a stored sentence, and is to give exactly one
    document: str | None = None  # its id, by which a nameless "I" is known


class Extraction(NamedTuple):
    sentences: list[Sentence]
    left_out: Counter[str]


class Extractor:
    def __init__(self, pipeline: str, lexicon: Lexicon, choose: Chooser = likeliest, rate: Rater = probability) -> None:
        self._parser = Parser(pipeline, lexicon)
        self._lexicon, self._choose, self._rate = lexicon, choose, rate

    def extract(self, texts: Sequence[Excerpt | str]) -> list[Extraction]:
        documents = [Excerpt([Block(text)]) if isinstance(text, str) else text for text in texts]
        documents = [text._replace(title=_as_name(text.title)) for text in documents]
        extractions = [Extraction([], Counter()) for _ in texts]
        blocks = [
            list(self._passages(text, found.left_out)) for text, found in zip(documents, extractions, strict=True)
        ]
        prose = [
            (block.text[start:], text.title)
            for text, some in zip(documents, blocks, strict=True)
            for block, start in some
            if not block.setting.kind
        ]
        parsed = iter(self._parser.parse(prose))
        for text, some, found in zip(documents, blocks, extractions, strict=True):
            reader = _Document(text, self._lexicon, self._choose, self._rate, found.left_out)
            for block, start in some:
                found.sentences.extend(reader.read(block, start, [] if block.setting.kind else next(parsed)))
            for i, sentence in enumerate(found.sentences):
                if kind := sentence.setting.kind:
                    found.sentences[i] = sentence._replace(
                        names=reader.namings.unparsed(sentence.text or "", kind == ROW)
                    )
        return extractions

    def _passages(self, text: Excerpt, left_out: Counter[str]) -> Iterator[tuple[Block, int]]:
        """Each with where its prose starts, which in a transcript is after the speaker's name."""
        for whole in text.blocks:
            stored = [whole._replace(text=clean_words(whole.text) or whole.text)] if text.stored else None
            for block in stored or paragraphs(whole, self._lexicon, left_out):
                turn = SPEAKER.match(block.text)
                words = turn[1].lower().split() if turn else []
                if turn and (words[0] in self._lexicon.genders or not any(map(self._lexicon.knows, words[-1:]))):
                    name = turn[1].title() if turn[1].isupper() else turn[1]
                    yield block._replace(setting=block.setting._replace(speaker=name)), turn.end()
                elif turn and block.setting.speaker is None:  # "Interviewer:"
                    yield block._replace(setting=block.setting._replace(speaker="")), 0
                else:
                    yield block, 0


class _Document:
    def __init__(self, text: Excerpt, lexicon: Lexicon, choose: Chooser, rate: Rater, left_out: Counter[str]) -> None:
        self._lexicon, self._rate, self._left_out, self._stored = lexicon, rate, left_out, text.stored
        self._names, self._calendar = Names(lexicon), Calendar(text.day)
        self._discourse, self._speakers = (
            Discourse(lexicon, text.title, choose),
            Speakers(self._names.terms, text.document),
        )
        self.namings = Namings(lexicon, text.title)

    def read(self, block: Block, start: int, parses: list[Parse]) -> Iterator[Sentence]:
        self._speakers.begin(block.setting.speaker)
        groups = [parses] if self._stored or not parses else [[parse] for parse in parses]
        for i, group in enumerate(groups):
            first = start + group[0].offset if i else 0
            last = start + group[-1].offset + len(group[-1].text) if i + 1 < len(groups) else None
            mentions, names = list[Mention](), list[Naming]()
            for parse in group:
                try:
                    found, named = self._analyse(parse)
                except Exception:  # whatever one odd tree does to the rules, it must not end a run over a corpus
                    self._left_out[UNPARSABLE] += 1
                    continue
                shift = start + parse.offset - first
                mentions += [_shifted(mention, shift) for mention in found] if shift else found
                names += [naming._replace(span=_moved(naming.span, shift)) for naming in named] if shift else named
            yield Sentence(block.text[first:last], mentions, names=names, setting=block.setting)

    def _analyse(self, parse: Parse) -> tuple[list[Mention], list[Naming]]:
        repair(parse, self._lexicon)
        for some in (parse, *(word.aside for word in parse.words if word.aside)):
            self._calendar.read(some)
        self._names.read(parse)
        self._discourse.read(parse)
        self._speakers.first_person(parse)
        triples = Triples(parse, self._lexicon, self._rate)
        for word in parse.words:
            if word.is_verb:
                add_clause(triples, word)
            elif (word.children or word.aside) and word.tag[:2] == "NN":
                add_nominal(triples, word)
        return triples.mentions(), self.namings.of(parse, triples.arguments, triples.nouns, self._names.terms)


def _as_name(title: str | None) -> str | None:
    """A title that may be a name, without what tells it from its namesakes: "Ana Lind (painter)"."""
    name = re.sub(r" \([^()]*\)$| [-|–] .*", "", title or "").strip()
    return name if name and is_capitalised(name) and not (name.isupper() and " " in name) else None


def _moved(span: Span, shift: int) -> Span:
    return span[0] + shift, span[1] + shift


def _shifted(mention: Mention, shift: int) -> Mention:
    subject, object_ = (
        end._replace(span=end.span and _moved(end.span, shift)) for end in (mention.subject, mention.object)
    )
    return mention._replace(subject=subject, object=object_, span=mention.span and _moved(mention.span, shift))
