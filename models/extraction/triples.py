"""Collecting the mentions of one sentence."""

from collections.abc import Sequence

from kgplatform.core.lexicon import Lexicon
from kgplatform.core.names import name_key
from kgplatform.core.records import MAX_NAME, PRONOUN, Argument, Mention, Span
from kgplatform.models.extraction import vocabulary as v
from kgplatform.models.extraction.arguments import Arguments, phrase_span, with_adjuncts
from kgplatform.models.extraction.stance import Stance, Stances, is_negated, negate
from kgplatform.models.extraction.words import Parse, Word, words_of

_MAX_CONJUNCTS = 30


class Triples:
    """What the rules for clauses and for noun phrases share, and where they put what they find."""

    def __init__(self, parse: Parse, lexicon: Lexicon) -> None:
        self.parse = parse
        self.lexicon = lexicon
        self.arguments = Arguments(parse, lexicon)
        self.stances = Stances(parse, lexicon)
        self._found: dict[tuple[str, str, str], Mention] = {}

    def mentions(self) -> list[Mention]:
        return sorted(self._found.values(), key=lambda mention: mention.span or (0, 0))

    def add(
        self,
        subject: Word,
        stance: Stance,
        base: str,
        object_: Word,
        words: Sequence[Word],
        around: Sequence[Word] = (),
        apart: bool = False,
    ) -> None:
        """One mention for each pair of conjuncts.

        `words` state the base, and `around` are the rest of the relation's phrase. With `apart`, the two arguments
        are taken without their conjuncts.
        """
        if stance is None:
            return
        fronted = [word for word in words if word.dep == "prep" and word.start < words[0].start]  # "In May, A bought"
        rest = [word for word in words if word not in fronted]
        span = (min(word.start for word in rest), max(word.end for word in rest))
        phrase = " ".join(words_of(part, self.parse.text) for part in ([*rest, *around], fronted) if part)
        firsts, seconds = ([word] if apart else word.conjuncts()[:_MAX_CONJUNCTS] for word in (subject, object_))
        respective = "respectively" in self.parse.text and len(firsts) == len(seconds)
        pairs = zip(firsts, seconds, strict=True) if respective else ((a, b) for a in firsts for b in seconds)
        for first, second in pairs:
            marker = _with_arguments(stance, first, second)
            if marker is not None:
                other = self.arguments.of(second, words)
                if other and other.span and words[0].is_verb and second.start > words[0].start:
                    other = other._replace(span=with_adjuncts(other.span, words[0]))
                self.add_arguments(self.arguments.of(first, words), " ".join([*marker, base]), other, span, phrase)

    def add_arguments(
        self, one: Argument | None, relation: str, other: Argument | None, span: Span, phrase: str
    ) -> None:
        if one and other and len(relation) <= MAX_NAME:
            keys = [f"{a.text}{a.span}" if a.kind == PRONOUN else name_key(a.text, a.kind) for a in (one, other)]
            if keys[0] != keys[1]:
                self._found.setdefault((keys[0], relation, keys[1]), Mention(one, relation, other, span, phrase))

    def add_deal(
        self,
        subject: Word,
        stance: Stance,
        verb: str,
        object_: Word,
        words: Sequence[Word],
        around: Sequence[Word] = (),
    ) -> bool:
        """If the object is a stake in something, add it: a majority is the thing itself, and less is `stake in`."""
        if not (verb in v.DEALING or verb in v.HOLDING or verb in v.RESIZING):
            return False
        if not (stake := self.arguments.stake(object_, words[0])):
            return False
        target, majority = stake
        whole = majority and verb not in v.RESIZING
        base = v.HOLDING.get(verb, verb) if whole else f"{verb} stake in"
        start = phrase_span(target)[0]
        between = [word for word in object_.subtree() if word.end <= start]
        if stance is not None and is_negated(object_):
            stance = negate(stance)
        self.add(subject, stance, base, target, words, [*around, *between])
        return True


def _with_arguments(stance: tuple[str, ...], *arguments: Word) -> Stance:
    """ "No bank bought it" is negated, and "A or B bought it" asserts neither."""
    if any(map(is_negated, arguments)):
        return negate(stance)
    alternatives = any(
        w.has({"or"}) for word in arguments for w in word.first_conjunct().conjuncts() if w.child("conj")
    )
    return (
        ("may",)
        if alternatives
        and not stance
        and all(word.tag != "CD" and not word.label.startswith(("MONEY", "PERCENT")) for word in arguments)
        else stance
    )
