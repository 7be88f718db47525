"""Paragraphs to trees, with a spaCy pipeline."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any

from kgplatform.language.lexicon import Lexicon
from kgplatform.language.phrases import FUNCTION_WORDS
from kgplatform.models.corpus import vocabulary as v
from kgplatform.models.corpus.forms import recased
from kgplatform.models.corpus.masking import Masked, mask
from kgplatform.models.corpus.words import Parse, Word
from kgplatform.runtime.errors import InputError, first_line

_NAME_LABELS = frozenset("PERSON ORG GPE LOC FAC PRODUCT EVENT WORK_OF_ART LAW".split())
_AMOUNT_LABELS = frozenset("DATE TIME MONEY QUANTITY".split())
_ATTRIBUTES = ["ORTH", "TAG", "DEP", "ENT_TYPE", "ENT_IOB", "IDX", "HEAD"]
_WORTH_PARSING = re.compile(r"^(?!the [\"“]|[\"“]).*(?:\d{4}|[A-Z][a-z])")
_NUMERAL = re.compile("[IVX]{1,5}")
_PARTICLES = frozenset("de du di da del della van von der bin ibn y".split())
_BEGINS = 3  # ENT_IOB


class Parser:
    def __init__(self, pipeline: str, lexicon: Lexicon) -> None:
        import spacy
        from thinc.api import NumpyOps, set_current_ops

        set_current_ops(NumpyOps(use_blis=False))  # NumPy's own BLAS is twice as fast on these small products
        try:
            # Lemmas come from the tag and the lexicon, for a hundredth of what these two components cost.
            self._nlp = spacy.load(pipeline, exclude=["attribute_ruler", "lemmatizer", "senter"])
        except (OSError, ValueError, ImportError) as error:
            raise InputError(f"Cannot load the spaCy pipeline {pipeline}: {first_line(error)}") from error
        if self._nlp.lang != "en" or not {"tagger", "parser"} <= set(self._nlp.pipe_names):
            raise InputError(f"{pipeline} must be an English pipeline with a tagger and a parser.")
        self._lexicon = lexicon
        self._token = lru_cache(maxsize=1 << 17)(self._read_token)

    def parse(self, paragraphs: Sequence[tuple[str, str | None]]) -> list[list[Parse]]:
        """The sentences of each paragraph, which comes with its document's title. A repeated one is parsed once."""
        texts = [recased(paragraph, self._lexicon) for paragraph, _ in paragraphs]
        masks = [mask(text, self._lexicon, title) for text, (_, title) in zip(texts, paragraphs, strict=True)]
        brackets = (
            text[slice(*span)] for text, masked in zip(texts, masks, strict=True) for span in masked.brackets.values()
        )
        wanted = sorted(
            {*(masked.text for masked in masks), *filter(_WORTH_PARSING.search, brackets)},
            key=lambda text: (len(text), text),
        )
        docs = dict(zip(wanted, self._nlp.pipe(wanted, batch_size=48), strict=True))
        return [list(self._sentences(docs, masked, text)) for masked, text in zip(masks, texts, strict=True)]

    def _sentences(self, docs: dict[str, Any], masked: Masked, paragraph: str) -> Iterator[Parse]:
        for words, begins in self._words(docs[masked.text], masked):
            start, end = words[0].start, words[-1].end
            end = masked.brackets[end][1] + 1 if end in masked.brackets else end
            parse = Parse(paragraph[start:end], _tree(words, begins, paragraph, start, self._lexicon), start)
            for word in parse.words if masked.brackets else ():
                if span := masked.brackets.get(word.end + start):
                    word.bracket = paragraph[slice(*span)]
                    inner = (
                        self._words(docs[word.bracket], Masked(ends=[0], shifts=[span[0]]))
                        if word.bracket in docs
                        else ()
                    )
                    word.aside = Parse(
                        parse.text, [other for some in inner for other in _tree(*some, paragraph, start, self._lexicon)]
                    )
            yield parse

    def _read_token(self, orth: int, tag_id: int, dep: int, label: int) -> tuple[str, str, str, str, str, str]:
        strings = self._nlp.vocab.strings
        text, tag = strings[orth], strings[tag_id]
        lemma = lower = text.lower().replace("’", "'")
        if tag in ("VBD", "VBG", "VBN", "VBZ") or (tag[:2] == "VB" and (lower in ("are", "am") or lower[0] == "'")):
            lemma = self._lexicon.verb_lemma(lower)
        elif tag == "NNS":
            lemma = self._lexicon.noun_lemma(lower)
        return text, lower, lemma, tag, strings[dep], strings[label]

    def _words(self, doc: Any, masked: Masked) -> Iterator[tuple[list[Word], list[bool]]]:
        """Of each sentence, and whether each begins a name."""
        array = doc.to_array(_ATTRIBUTES)
        words, begins = [], []
        for orth, tag, dep, label, iob, offset, _ in array.tolist():
            fields = self._token(orth, tag, dep, label)
            last = offset + len(fields[0]) - 1
            word = Word(*fields, masked.original(offset), masked.original(last) + 1)
            if offset in masked.names:
                (word.start, word.end), word.text, word.label = masked.names[offset]
                word.tag, word.lower, word.lemma = "NNP", word.text.lower(), word.text.lower()
            words.append(word)
            begins.append(iob == _BEGINS or offset in masked.names)
        for i, step in enumerate(array[:, -1].astype("int64").tolist()):
            words[i].head = words[i + step]
        for sentence in doc.sents:
            yield words[sentence.start : sentence.end], begins[sentence.start : sentence.end]


def _tree(words: list[Word], begins: list[bool], paragraph: str, start: int, lexicon: Lexicon) -> list[Word]:
    runs: list[list[Word]] = []
    for word, begin in zip(words, begins, strict=True):
        if runs and not begin and word.label and word.label == runs[-1][-1].label != "COMPANY":
            runs[-1].append(word)
        else:
            runs.append([word])
    for i in reversed(range(1, len(runs))):
        if _is_one_name(runs[i - 1], runs[i], paragraph, lexicon):
            label = runs[i][0].label if runs[i][0].label in _NAME_LABELS else runs[i - 1][0].label
            runs[i - 1] += runs.pop(i)
            for word in runs[i - 1]:
                word.label = label
    replaced: dict[Word, Word] = {}
    for run in runs:
        if run[0].label in _NAME_LABELS or run[0].label in _AMOUNT_LABELS:
            replaced.update(_merge(run, paragraph))
    kept = [word for word in words if word not in replaced]
    for before, word in zip([None, *kept], kept, strict=False):
        word.start, word.end, word.before = word.start - start, word.end - start, before
        word.head = replaced.get(word.head, word.head)
        if word.head is not word:
            word.head.children.append(word)
    return kept


def _is_one_name(left: list[Word], right: list[Word], paragraph: str, lexicon: Lexicon) -> bool:
    """Whether the recogniser cut a person's name in two, as it does with a rare first name, "de" or "II"."""
    last, first = left[-1], right[0]
    labels = {last.label, first.label}
    if "PERSON" not in labels or not labels <= {"PERSON", ""} or paragraph[last.end : first.start] != " ":
        return False
    rare = (
        last.text[0].isupper()
        and (last.lower in lexicon.genders or not lexicon.knows(last.text))
        and last.lower not in FUNCTION_WORDS
    )
    if last.label:
        return (bool(_NUMERAL.fullmatch(first.text)) and first.tag != "PRP") or (
            rare and first.is_name and not lexicon.knows(first.text)
        )
    return last.text in _PARTICLES or (
        rare and last.is_name and last.lower.rstrip(".") not in v.TITLES | v.HONORIFICS and last.text[-1] != "."
    )


def _merge(run: list[Word], paragraph: str) -> dict[Word, Word]:
    """Make one word of a name or an amount. Returns the words that it absorbed."""
    name = run[0].label in _NAME_LABELS
    while run and (run[0].lower == "the" or not run[0].text[0].isalnum()) and name:
        run = run[1:]
    while run and (run[-1].tag in ("POS", "IN", "CC", "DT") or not run[-1].text[0].isalnum()):
        run = run[:-1]
    if not run or any(word.tag in ("VBD", "VBZ", "VBP") and word.text.islower() for word in run):
        return {}
    if not name and any(word.tag in ("IN", "TO") and word.dep == "prep" for word in run[:1]):
        return {}
    root = min(reversed(run), key=lambda word: sum(1 for _ in word.ancestors())) if len(run) > 1 else run[0]
    root.start, root.end = run[0].start, run[-1].end
    root.text = paragraph[root.start : root.end]
    if name and root.text.islower():
        root.label = ""
    elif name and root.tag[:2] != "JJ" and not (root.is_verb and root.dep == "ROOT"):
        root.tag = "NNP"
    elif not name and root.is_name:
        root.tag = "NN"
    if len(run) > 1:
        root.lower = root.lemma = root.text.lower()
    return {word: root for word in run if word is not root}
