"""What is known of a passage's words, written into it, so that the reader and the NLI model see it.

"Acme recalled zorvatin" is read as "Acme recalled zorvatin (an antibiotic)", and "snarfed" as "acquired".
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from kgplatform.answers.framing import KIND, Framed
from kgplatform.answers.records import Passage
from kgplatform.knowledge.lookup import links_in
from kgplatform.knowledge.parsing import trees_of
from kgplatform.knowledge.records import EQUAL, LOGIC, NARROWER, USER, Fact, concept
from kgplatform.language.names import Span
from kgplatform.language.phrases import FUNCTION_WORDS
from kgplatform.models.answers.likeness import Likeness
from kgplatform.models.answers.windows import Edit
from kgplatform.models.knowledge.monotonicity import direction
from kgplatform.models.knowledge.operators import DOWN, UP
from kgplatform.models.knowledge.taxonomy import USUAL
from kgplatform.models.knowledge.terms import Bridge, Found, Spotter
from kgplatform.runtime.context import Context
from kgplatform.store.answers import kinds_of
from kgplatform.store.knowledge import size
from kgplatform.store.lookup import taught_around

_WORD = re.compile(r"(?<![\w'’-])[a-z]{4,}(?![\w'’-])")
_TEXT = "by the text"


class Knower:
    def __init__(self, context: Context, likeness: Likeness) -> None:
        self._context, self._lexicon, self._likeness = context, context.lexicon, likeness
        self._spotter, self._stored = Spotter(context.lexicon), bool(size(context.store)["concepts"])

    def relatives(self, framed: Framed) -> list[str]:
        """The words that the user's rows link to the question's, under which a sentence may have its answer."""
        words = [*self._asked(framed), *map(concept, framed.names)]
        return sorted(taught_around(self._context.store, words)) if self._stored else []

    def edits(self, framed: Framed, passages: Sequence[Passage]) -> dict[int, list[Edit]]:
        """By sentence."""
        frame, found = framed.frame, defaultdict[int, list[Edit]](list)
        kinds = self._likeness.lemmas(" ".join([frame.kind, *(kind for kind in KIND.findall(frame.words))]))
        if self._stored:
            asked = f"{frame.words} , {' , '.join(self._asked(framed))}"
            linked = links_in(self._context, [(passage.text, asked) for passage in passages], False)
            for passage, links in zip(passages, linked, strict=True):
                found[passage.id] += self._bridged(links, kinds)
        if kinds:
            for id_, edit in self._members(passages, kinds):
                found[id_] += [edit] * all(edit.end != other.end for other in found[id_])
        for passage in passages if KIND.search(frame.words) else ():
            found[passage.id] += list(self._masks(passage, found[passage.id], frame.words.lower()))
        return found

    def _masks(self, passage: Passage, edits: list[Edit], asked: str) -> Iterator[Edit]:
        """Models guess a kind from the sound of a word that they do not know, so such a word is hidden."""
        for word in _WORD.finditer(passage.text):
            explained = any(edit.start <= word.end() <= edit.end for edit in edits) or word[0] in asked
            if not explained and self._spotter.is_new(word[0]):
                yield Edit(*word.span(), "handled" if word[0].endswith("ed") else "something")

    def _asked(self, framed: Framed) -> list[str]:
        """The question's lemmas, and for each verb those that the models take for it."""
        lemmas = self._likeness.lemmas(framed.frame.words)
        verbs = self._likeness.lemmas(framed.frame.relation) or lemmas
        return list(dict.fromkeys([*lemmas, *(word for verb in verbs for word in self._likeness.kin(verb))]))

    def _bridged(self, found: Found, kinds: list[str]) -> Iterator[Edit]:
        """For each word, by the most direct row that may stand in its place."""
        text, done = found.premise, set[Span]()
        for bridge in sorted(found.links, key=lambda link: (link.fact.source != USER, link.fact.steps, link.fact)):
            own, other = bridge.concepts
            if own in found.hypothesis.terms or other in text.terms or not self._is_sure(bridge, kinds):
                continue
            for words in set(text.terms[own]) - done:
                start, end = text.characters(words)
                same = LOGIC[bridge.fact.relation] == EQUAL
                if same or direction(trees_of(self._context), text.text, start) == (UP if bridge.forward else DOWN):
                    done.add(words)
                    row, written = (_row(bridge.fact),), text.text[start:end]
                    if same or not bridge.forward or self._is_verb(written, own, other):
                        yield Edit(start, end, self._inflected(other, written, own, found), row, other)
                    else:
                        yield Edit(end, end, _aside(other), row, other)

    def _is_sure(self, bridge: Bridge, kinds: list[str]) -> bool:
        """A public row may be about another sense. It counts for a word that no model knows, and for a kind asked."""
        fact, (own, other) = bridge.fact, bridge.concepts
        if LOGIC.get(fact.relation) not in (EQUAL, NARROWER):
            return False
        wanted = bridge.forward and other in kinds and fact.relation in ("IsA", "InstanceOf")
        return fact.source == USER or self._spotter.is_new(own) or (wanted and (fact.sense or USUAL) >= USUAL)

    def _is_verb(self, written: str, own: str, other: str) -> bool:
        verb = other.split()[0] in self._lexicon.verbs
        return verb and (
            other not in self._lexicon.nouns or (written.lower() != own and written.endswith(("ed", "ing")))
        )

    def _inflected(self, other: str, written: str, own: str, found: Found) -> str:
        """In the form that the passage's word has; and a name as the question writes it."""
        (first, *rest), ending = other.split(), written.lower().split()[0]
        if written.lower() == own or first not in self._lexicon.verbs:
            return found.hypothesis.text[slice(*found.hypothesis.characters(found.hypothesis.terms[other][0]))]
        if ending.endswith("ing"):
            return " ".join([f"{first.removesuffix('e')}ing", *rest])
        return " ".join([(self._lexicon.present if ending.endswith("s") else self._lexicon.past)(first), *rest])

    def _noun_phrase(self, text: str) -> str:
        """That after the first "a" or "an", up to its head."""
        words = re.split(r"[^\w' -]", re.split(r"\ban? ", text, maxsplit=1)[1])[0].lower().split()
        ends = (i for i, word in enumerate(words) if word in FUNCTION_WORDS or (i and self._lexicon.is_finite(word)))
        return " ".join(words[: next(ends, None)])

    def _members(self, passages: Sequence[Passage], kinds: list[str]) -> Iterator[tuple[int, Edit]]:
        """Of the kinds, by what any document says that a name or a rare word is."""
        places: dict[str, list[tuple[Passage, int]]] = defaultdict(list)
        for passage in passages:
            for named in passage.names:
                places[named.name].append((passage, named.end))
            for word in _WORD.finditer(passage.text):
                if not self._lexicon.knows(word[0]):
                    places[word[0]].append((passage, word.end()))
        after = kinds_of(self._context.store, {*places, *(name.capitalize() for name in places if name.islower())})
        said = [(name, kind) for name, words in after if (kind := self._noun_phrase(words))]
        heads = [self._likeness.lemma(kind.rpartition(" ")[2]) for _, kind in said]
        wider = links_in(self._context, [(head, " , ".join(kinds)) for head in heads], False) if self._stored else []
        for i, ((name, kind), head) in enumerate(zip(said, heads, strict=True)):
            sure = [link for link in wider[i].links if link.forward and self._is_sure(link, kinds)] if wider else []
            if asked := head if head in kinds else sure and sure[0].concepts[1]:
                rows = (f"{name} IsA {kind}, {_TEXT}", *(_row(link.fact) for link in sure[:1] if head != asked))
                for passage, end in {*places[name], *places[name.lower()]}:
                    if asked not in self._likeness.lemmas(passage.text):
                        yield passage.id, Edit(end, end, _aside(asked), rows, asked)


def _aside(kind: str) -> str:
    return f" ({'an' if kind[0] in 'aeiou' else 'a'} {kind})"


def _row(fact: Fact) -> str:
    return " ".join(fact.triple) + f", in {fact.steps} steps" * (fact.steps > 1)
