"""The kind of thing that fills the gap of a triple, by a masked language model: one is a citizen of a country."""

from collections import defaultdict
from functools import lru_cache

import torch

from kgplatform.language.lexicon import Lexicon
from kgplatform.language.names import UNTYPED
from kgplatform.language.questions import TIMED, Expected
from kgplatform.language.statements import statement
from kgplatform.models.batching import padded
from kgplatform.models.pretrained import exclusive, load_pretrained

_CONSIDERED, _LONGEST = 60, 200  # words of the model's; characters of a relation
_TYPICAL, _PROMINENT = 0.3, 0.5  # the shares of a noun and of a type that are worth asking by
_EMPTY = frozenset("name surname one thing way reason capacity purpose time".split())  # they fit any relation


class Filler:
    def __init__(self, name: str, lexicon: Lexicon) -> None:
        self._model, self._tokenizer = load_pretrained(name, "AutoModelForMaskedLM")
        self._model.eval().requires_grad_(False)
        self._lexicon = lexicon
        self.expected = lru_cache(maxsize=1 << 12)(self._expected)

    def _expected(self, relation: str, subject: bool, person: bool) -> Expected:
        """For the subject or the object of a relation, whose other end is a person or not."""
        relation, gap = relation[:_LONGEST], self._tokenizer.mask_token
        other = ("him" if subject else "he") if person else "it"
        ends = ((f"{word} {gap}", other)[:: 1 if subject else -1] for word in ("that", "another", "the same"))
        prompts = [statement(first, relation, second, self._lexicon) for first, second in ends]
        timeless = subject or not relation.endswith(TIMED)  # "married that year" has no object
        nouns, types = defaultdict[str, float](float), defaultdict[str, float](float)
        for word, chance in self._words(prompts):
            type_ = self._lexicon.nouns.get(noun := self._lexicon.noun_lemma(word))
            if type_ and noun not in _EMPTY and not (timeless and type_ == "time"):
                nouns[noun] += chance
                types[type_] += chance
        whole = sum(types.values())
        shares = tuple(sorted(((type_, part / whole) for type_, part in types.items()), key=lambda pair: -pair[1]))
        type_, share = next((pair for pair in shares if pair[0] != UNTYPED), ("", 0))
        noun = max((noun for noun in nouns if self._lexicon.nouns[noun] == type_), key=nouns.__getitem__, default="")
        if nouns[noun] < _TYPICAL * whole:
            noun = {"event": type_, "organization": type_, "location": noun}.get(type_, "") * (share >= _PROMINENT)
        return Expected(noun, shares)

    @exclusive()
    @torch.inference_mode()
    def _words(self, prompts: list[str]) -> list[tuple[str, float]]:
        ids, mask = padded(self._tokenizer(prompts)["input_ids"], self._tokenizer.pad_token_id)
        gaps = ids == self._tokenizer.mask_token_id
        hook = self._model.get_output_embeddings().register_forward_pre_hook(lambda _, states: states[0][gaps])
        with hook:  # the head scores all words, so it gets the gaps alone
            logits = self._model(input_ids=ids, attention_mask=mask).logits
        chances, words = logits.float().softmax(1).mean(0).topk(_CONSIDERED)
        return list(zip(self._tokenizer.convert_ids_to_tokens(words.tolist()), chances.tolist(), strict=True))
