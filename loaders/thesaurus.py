"""What is known of English verbs: the thesaurus, compiled once from WordNet 3.0, and what the rule baseline needs."""

import json
from collections import defaultdict
from functools import cache
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from kgplatform.language.thesaurus import Thesaurus
from kgplatform.loaders.resources import nltk_data, wordnet_folder
from kgplatform.loaders.wordnet import open_wordnet, sense_counts, word_counts
from kgplatform.runtime.home import cached, filling
from kgplatform.runtime.progress import Progress


def load_thesaurus(progress: Progress) -> Thesaurus:
    target = cached("thesaurus-1")
    with filling(target) as scratch:
        if scratch:
            folder = wordnet_folder(progress)
            with progress.step("Compiling the thesaurus"):
                (scratch / "thesaurus.json").write_text(json.dumps(_compile(folder)))
    return _read(target / "thesaurus.json")


def rule_resources(progress: Progress) -> tuple[Any, list[str], set[str]]:
    """For the rule baseline: WordNet, NLTK's stop words, and the verbs whose first VerbNet frame is transitive."""
    corpora, transitive = nltk_data(progress) / "corpora", dict[str, bool]()
    for path in sorted((corpora / "verbnet").glob("*.xml")):
        root = ElementTree.parse(path).getroot()
        frame = root.find(".//FRAME/DESCRIPTION")
        for member in root.iter("MEMBER"):
            transitive.setdefault(
                member.get("name", ""), frame is not None and "Transitive" in frame.get("primary", "")
            )
    stop_words = (corpora / "stopwords" / "english").read_text().split()
    return open_wordnet(wordnet_folder(progress)), stop_words, {verb for verb, is_ in transitive.items() if is_}


@cache
def _read(path: Path) -> Thesaurus:
    return Thesaurus(**json.loads(path.read_bytes()))


def _compile(folder: Path) -> dict[str, Any]:
    tagged = sense_counts(folder)
    synsets = {synset: number for number, synset in enumerate(open_wordnet(folder).all_synsets("v"))}
    counts: dict[str, dict[int, int]] = defaultdict(dict)
    derived: dict[str, set[str]] = defaultdict(set)
    for synset, number in synsets.items():
        for lemma in synset.lemmas():
            verb = lemma.name().lower().replace("_", " ")
            counts[verb][number] = tagged.get(lemma.key(), 0) + 1
            for form in lemma.derivationally_related_forms():
                derived[verb].add(form.name())
                derived[form.name()].add(verb)
    return {
        "verbs": {verb: [(n, round(c / sum(of.values()), 4)) for n, c in of.items()] for verb, of in counts.items()},
        "above": [sorted(synsets[other] for other in _above(synset)) for synset in synsets],
        "opposite": [[synsets[a.synset()] for lemma in s.lemmas() for a in lemma.antonyms()] for s in synsets],
        "uses": word_counts(folder),
        "derived": {word: sorted(forms) for word, forms in derived.items()},
    }


def _above(synset: Any) -> set[Any]:
    """NLTK's own closure warns of the cycles that these three pointers make."""
    found, waiting = set[Any](), [synset]
    while waiting:
        last = waiting.pop()
        new = {*last.hypernyms(), *last.entailments(), *last.causes()} - found
        found |= new
        waiting += new
    return found - {synset}
