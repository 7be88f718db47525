"""A description within an English question: "the founder of Acme" in "Where was the founder of Acme born?"."""

import re
from typing import NamedTuple

from kgplatform.answers.framing import Framed
from kgplatform.language.lexicon import Lexicon
from kgplatform.language.phrases import PREPOSITIONS, content_words

_WORD = r"[a-z][a-z-]*"
_PATTERNS = (
    rf"\bthe (?P<noun>(?:{_WORD} )?{_WORD}) (?P<clause>(?:that|who|which) (?:{_WORD} ){{1,4}}(?:the )?{{name}})",
    rf"\bthe (?P<noun>(?:{_WORD} )?{_WORD}) (?P<gapped>(?:that|whom?|which|where) {{name}} {_WORD}(?: {_WORD})?)",
    rf"\bthe (?P<noun>(?:{_WORD} )?{_WORD}) of (?:the )?{{name}}",
    rf"{{name}}['’]s (?P<noun>{_WORD})",
)
_NAMED = ("person", "organization", "location", "building", "government", "government_agency")


class Description(NamedTuple):
    before: str
    words: str
    after: str
    question: str  # that asks what it stands for

    def filled(self, name: str) -> str:
        return self.before + name + self.after


def description_in(question: str, framed: Framed, lexicon: Lexicon) -> Description | None:
    """One of something that has a name, unless the question only asks what that is."""
    for name in framed.names:
        for pattern in _PATTERNS:
            if not (match := re.search(pattern.replace("{name}", re.escape(name)), question)):
                continue
            parts, head = match.groupdict(), lexicon.noun_lemma(match["noun"].split()[-1])
            end, wh = match.end(), "Who" if lexicon.nouns.get(head) == "person" or head in lexicon.roles else "What"
            if gapped := parts.get("gapped"):
                pronoun, _, said = gapped.partition(f" {name} ")
                verb, *rest = said.split()
                if rest and rest[0] not in PREPOSITIONS and verb not in ("is", "was"):
                    end, rest = end - len(rest[0]) - 1, []
                opening = "Where" if pronoun == "where" else f"Which {match['noun']}"
                inverted = f"{verb} {name}" if verb in ("is", "was") else f"did {name} {lexicon.verb_lemma(verb)}"
                inner = " ".join([opening, inverted, *rest]) + "?"
            elif clause := parts.get("clause"):
                inner = f"Which {match['noun']} {clause.partition(' ')[2]}?"
            else:
                inner = f"{wh} is {match[0]}?"
            before, after = question[: match.start()], question[end:]
            asked = [word for word in content_words(f"{before} {after}") if word not in ("name", "list")]
            more = asked or before.lower().startswith(("where", "when"))
            if more and (wh == "Who" or lexicon.nouns.get(head) in _NAMED or parts.keys() != {"noun"}):
                return Description(before, question[match.start() : end], after, inner)
    return None
