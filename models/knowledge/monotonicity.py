"""Whether a word may give way to a wider one, as in "has a dog", or to a narrower one, as in "has no dog".

Each operator of a sentence turns the direction round, or blocks both, for the words in its scope. The scopes come from
the parse.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import takewhile

from kgplatform.language.lexicon import Lexicon
from kgplatform.models.corpus.grammar import SUBJECTS
from kgplatform.models.corpus.trees import Trees
from kgplatform.models.corpus.words import Parse, Word
from kgplatform.models.knowledge import operators as o
from kgplatform.models.knowledge.operators import DOWN, NEITHER, UP

type _Scope = tuple[set[Word], int]

_IN_PHRASE = frozenset("det predet amod nummod quantmod advmod compound nmod neg preconj".split())
_ARGUMENTS = (*SUBJECTS, "dobj", "pobj", "attr", "dative", "conj", "oprd", "ROOT")
_CLAUSES = ("ccomp", "xcomp", "csubj", "acl", "relcl", "advcl", "pcomp")
_COMPARATIVE = re.compile(r"\b(?:fewer|less)\b")


def direction(trees: Trees, text: str, character: int) -> int:
    """UP, DOWN or NEITHER, for the word at a place in a text."""
    for parse in trees.of(text):
        if word := next((word for word in parse.words if character - parse.offset < word.end), None):
            turns = [turn for scope, turn in _scopes(parse, trees.lexicon) if word in scope and turn != UP]
            if not turns:  # "any" and "ever" show an operator that no rule knows
                return DOWN if any(word in scope for scope in _licensed(parse)) else UP
            return NEITHER if NEITHER in turns else DOWN if len(turns) % 2 else UP
    return UP


def _scopes(parse: Parse, lexicon: Lexicon) -> Iterator[_Scope]:
    words, taken = parse.words, 0
    for i, word in enumerate(words):
        if i < taken:
            continue
        if found := _quantifier(words, i):
            taken, top, (restrictor, scope) = found
            yield _restrictor(top), restrictor
            yield _clause_of(top), scope
        else:
            yield from _of_function_word(parse, i)
        yield from _denied(word, lexicon)
        if word.dep in SUBJECTS and _is_generic(word):
            yield _restrictor(word), DOWN


def _of_function_word(parse: Parse, i: int) -> Iterator[_Scope]:
    """Negations, conditions and comparisons."""
    words, word = parse.words, parse.words[i]
    if word.lower in o.NEGATIONS or (word.lower == "no" and word.dep in ("neg", "advmod")):
        yield _negated(word, words[i + 1 :]), DOWN
    elif word.lower in o.LACKING or (word.lower, _at(words, i + 1)) in o.REPLACING:
        yield _governed(words, i), DOWN
    elif word.lower == "than" and word.dep != "quantmod":
        fewer = _COMPARATIVE.search(parse.text[: word.start].lower()) and word.head.tag.startswith("NN")
        yield ({word.head} if fewer else _governed(words, i)), DOWN
    elif word.lower in o.CONDITIONS and word.dep in ("mark", "advmod"):
        yield _branch(word.head, apart=False), _condition(word)
    elif word.lower in o.SUPPOSING or (word.lower, _at(words, i + 1)) == ("long", "as"):
        yield (
            _union(word.all("ccomp", "advcl", "pcomp"))
            if word.dep != "ROOT" and word.head.dep == "ROOT" and not word.child(*SUBJECTS)
            else set(),
            DOWN,
        )
    elif (word.lower, _at(words, i + 1)) == ("yet", "to"):
        yield _union(word.head.all("xcomp")), DOWN
    elif word.lower in o.FREE_RELATIVES:
        yield _branch(word.head), DOWN
    elif word.lower == "too" and word.head.tag[:2] in ("JJ", "RB"):
        yield _complements(word.head, lambda clause: bool(clause.child("aux"))), DOWN
    elif not i and word.lower in ("should", "had", "were") and not parse.text.endswith("?"):  # "should you see"
        yield {*takewhile(lambda other: other.lower != ",", words)}, DOWN


def _quantifier(words: list[Word], i: int) -> tuple[int, Word, tuple[int, int]] | None:
    """Where it ends, the head of its phrase, and its effect on its two arguments."""
    word, rank = words[i], words[min(i + 1, len(words) - 1)]
    if word.lower == "the" and (rank.tag in ("JJS", "RBS") or rank.lower in o.SINGLING_OUT):
        return i + 2, _top(rank), (NEITHER, UP)
    if not (found := o.quantifier([later.lower for later in words[i : i + 4]])):
        return None
    phrase, effects = found
    end = i + len(phrase.split())
    last, after = words[end - 1], words[min(end, len(words) - 1)]
    if phrase in o.BOUNDS and not (after.tag == "CD" or after.lower == "half" or after.lower[0].isdigit()):
        return None
    top = _top(after if phrase in o.BOUNDS or (not i and last.dep == "advmod" and after.tag[:2] == "NN") else last)
    adverb = top.is_verb or (top.tag[:2] in ("RB", "JJ") if top is not last else top.dep not in _ARGUMENTS)
    if adverb or last.dep in ("preconj", "intj") or not _quantifies(word, top):  # "they all left", "no longer"
        return None
    return end, top, effects


def _quantifies(word: Word, top: Word) -> bool:
    """Not so in "a few" and "little girls". "Any" does only in a statement's subject."""
    if word.lower in ("few", "little") and word.before and word.before.tag in ("DT", "PRP$", "JJ", "POS"):
        return False
    if word.lower == "little":
        return top.tag == "NN" and top.dep in ("dobj", "attr")
    if word.lower.startswith("any"):
        return top.dep in SUBJECTS and top.head.dep == "ROOT" and top.head.first().tag[:2] not in ("VB", "MD")
    return True


def _top(word: Word) -> Word:
    while word.dep in _IN_PHRASE and not word.head.is_verb and (word.head.start > word.start or word.dep == "quantmod"):
        word = word.head
    return word


def _branch(word: Word, apart: bool = True) -> set[Word]:
    """With `apart`, less what is said on the side, and any clause that stands by itself."""
    found = {word}
    for child in word.children:
        if not (_is_aside(child) or (apart and _stands_alone(child))):
            found |= _branch(child, apart)
    return found


def _is_aside(word: Word) -> bool:
    before = word.first().before
    return word.dep == "parataxis" or (word.dep == "relcl" and before is not None and before.lower == ",")


def _stands_alone(word: Word) -> bool:
    """Whether an operator on its head stops short of it."""
    if word.dep == "advcl":
        opener = word.first()
        return opener.lower in o.SUBORDINATORS or bool(opener.before and opener.before.lower == ",")
    if word.dep != "conj":
        return False
    joining = [cc.lower for cc in word.head.all("cc") if cc.start < word.start]
    if word.is_verb and (word.child(*SUBJECTS, "expl", "aux") or word.tag != word.head.tag):
        return True
    return joining[-1:] in (["but"], ["yet"])


def _restrictor(top: Word) -> set[Word]:
    """In "no cat and a dog", the second has a determiner of its own."""
    others = (word for word in top.conjuncts()[1:] if word.child("det", "poss", "nummod"))
    return _branch(top).difference(*map(_branch, others))


def _clause_of(top: Word) -> set[Word]:
    """A quantifier's second argument: its verb, and what follows the phrase. "With no hat" has none."""
    while top.dep in ("poss", "conj") or (top.dep == "pobj" and top.start < top.head.head.start):
        top = top.head
    if not top.head.is_verb or top.head is top:
        return set()
    return _after(top.head, top) - {*top.subtree()}


def _after(head: Word, operator: Word) -> set[Word]:
    later = (child for child in head.children if child.start > operator.start)
    return {head}.union(*(_branch(child) for child in later if not (_is_aside(child) or _stands_alone(child))))


def _negated(word: Word, later: list[Word]) -> set[Word]:
    if word.lower == "nor":  # after "neither" it goes on with the same denial
        clause = next((other for other in later if other.is_verb and other.child(*SUBJECTS)), None)
        return _branch(clause) if clause and later[0].tag[:2] in ("VB", "MD") else set()
    while word.head.tag[:2] == "RB" and word.head is not word:  # "no longer", "not always"
        word = word.head
    head = word.head
    if word.dep == "preconj" or not head.is_verb:
        if head.start < word.start and later:  # the parser has hung it on the noun of "a man not wearing a hat"
            return _branch(_top(later[0]))
        return _branch(head) | (_clause_of(head) if head.dep in SUBJECTS else set())
    return _after(head, word) - ({head} if head.start < word.start else set())


def _governed(words: list[Word], i: int) -> set[Word]:
    """What follows a preposition or a conjunction, within its phrase."""
    word = words[i]
    if word.lower in ("instead", "rather"):
        word = words[i + 1]
    if word.dep == "mark":
        return _branch(word.head)
    later = [child for child in (word.head if word.dep == "cc" else word).children if child.start > word.start]
    beyond = (prep for noun in later if noun.dep == "pobj" for prep in noun.all("prep") if prep.lower != "of")
    return _union(later[:1]) - _union(beyond)


def _condition(word: Word) -> int:
    """ "If" may also ask, and "when" may also tell of one time."""
    clause, before = word.head, word.before.lower if word.before else ""
    if word.lower == "whether" or (word.lower == "if" and clause.dep == "ccomp" and clause.head.lemma in o.WONDERING):
        return NEITHER
    present = all(
        (verb.child("aux", "auxpass") or verb).tag in ("VBZ", "VBP", "VB", "MD") for verb in (clause, clause.head)
    )
    once = word.lower == "when" and not (present and clause.dep == "advcl")
    return UP if once or before in ("as", "only") else DOWN


def _complements(word: Word, wanted: Callable[[Word], bool]) -> set[Word]:
    """The clauses of a word. Those of a predicate may hang on its copula: "it is impossible to swim"."""
    found = [*word.all(*_CLAUSES), *(clause for prep in word.all("prep") for clause in prep.all("pcomp"))]
    if word.dep in ("acomp", "attr", "advmod", "oprd"):
        found += word.head.all("xcomp", "ccomp", "csubj", "advcl")
    kept = (c for c in found if not (_stands_alone(c) or _is_aside(c)) and (c.start > word.start or c.dep == "csubj"))
    return _union(clause for clause in kept if wanted(clause))


def _union(words: Iterable[Word]) -> set[Word]:
    return set[Word]().union(*map(_branch, words))


def _denied(word: Word, lexicon: Lexicon) -> Iterator[_Scope]:
    """The scope of a negative verb, noun or adjective."""
    lemma = " ".join([word.lemma, *(particle.lower for particle in word.all("prt"))])
    scope = set[Word]()
    if lemma in o.EXCLUDING or (not word.is_verb and lemma in o.ABSENT):
        subjects = word.all("nsubjpass") if word.is_verb else word.head.all("nsubj") * (word.dep == "acomp")
        objects = [p for p in word.all("prep") if p.lower in o.ABSENT_FROM and not word.all("dobj", "nsubjpass")]
        phrases = [*word.all("dobj"), *objects, *(s for s in subjects if not objects and not _is_generic(s))]
        hindered = word.is_verb and any(p.child("pcomp") for p in word.all("prep"))  # "kept Ann from buying"
        scope = _complements(word, lambda c: c.dep not in ("advcl", "relcl")) | _union([] if hindered else phrases)
    elif lemma in o.DENYING or (word.tag[:2] == "JJ" and lemma in lexicon.untrue):
        scope = _complements(
            word, lambda c: c.dep not in ("advcl", "relcl") and (lemma != "forget" or c.dep == "xcomp")
        )
    elif word.is_verb and (lemma in lexicon.thwarting or lemma in o.HINDERING):
        scope = _complements(word, lambda clause: clause.dep == "pcomp" and clause.head.lower == "from")
    elif word.tag[:2] == "JJ" and o.is_negative(lemma, lexicon):
        scope = _complements(word, lambda clause: not clause.child("nsubj") or clause.has({"for"}))
    if scope:
        yield scope, DOWN


def _is_generic(subject: Word) -> bool:
    """A bare plural stands for all in "dogs are not allowed" and "dogs can swim", and for some in "dogs ran"."""
    verb = subject.head
    plural = subject.tag in ("NNS", "NNPS") or (
        subject.lower.endswith("s") and subject.label not in ("PERSON", "GPE") and not subject.before
    )
    if subject.lower == "those" and subject.child("relcl"):
        return True
    if not (plural and subject.tag[:2] == "NN") or verb.dep != "ROOT" or verb.has({"there"}):
        return False
    if any(
        word.tag in ("DT", "CD", "PRP$", "POS", "PDT", "JJS", "JJR") or word.lower in o.VAGUE
        for word in subject.subtree()
        if word.start < subject.start
    ):
        return False
    quality = verb.tag == "VBN" or verb.child("acomp", "attr")
    return verb.has(o.HABITS) or bool(quality and (verb.lower == "are" or verb.has({"are"})))


def _licensed(parse: Parse) -> Iterator[set[Word]]:
    for word in parse.words:
        if word.lower.startswith("any") and word.tag[:2] in ("DT", "NN"):
            yield _restrictor(_top(word))
        elif word.lower == "ever" and word.head.is_verb:
            yield _after(word.head, word)


def _at(words: list[Word], i: int) -> str:
    return words[i].lower if i < len(words) else ""
