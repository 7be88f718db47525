"""The lexicon, compiled once from WordNet 3.0 and Faker's lists of first names."""

import json
from collections import Counter, defaultdict
from collections.abc import Collection
from functools import cache
from importlib import import_module
from operator import methodcaller
from pathlib import Path
from pkgutil import iter_modules
from typing import Any

from kgplatform.language.lexicon import Lexicon
from kgplatform.language.names import UNTYPED
from kgplatform.language.phrases import FUNCTION_WORDS
from kgplatform.loaders.resources import wordnet_folder
from kgplatform.loaders.wordnet import open_wordnet, word_counts
from kgplatform.runtime.home import cached, filling
from kgplatform.runtime.progress import Progress

# FIGER's first level. A noun takes the type of its nearest listed hypernym, or else of its lexicographer file.
_BY_HYPERNYM = {
    "organization": "organization.n.01",
    "government_agency": "administrative_unit.n.01",
    "government": "government.n.01 legislature.n.01",
    "military": "military_unit.n.01",
    "people": "people.n.01",
    "building": "building.n.01 facility.n.01 housing.n.01 building_complex.n.01",
    "disease": "ill_health.n.01 disorder.n.01 symptom.n.01",
    "medicine": "drug.n.01",
    "law": "law.n.01 law.n.02 legal_document.n.01",
    "written_work": "writing.n.02 publication.n.01",
    "language": "language.n.01",
    "religion": "religion.n.01",
    "music": "music.n.01",
    "software": "software.n.01",
    "computer": "computer.n.01",
    "award": "award.n.02",
    "game": "game.n.01",
    "god": "deity.n.01",
    "astral_body": "celestial_body.n.01",
    "finance": "money.n.01 monetary_unit.n.01",
}
_BY_FILE = {
    "person": "person",
    "location": "location",
    "object": "geography",
    "artifact": "product",
    "food": "food",
    "animal": "living_thing",
    "plant": "living_thing",
    "body": "body_part",
    "substance": "chemistry",
    "time": "time",
    "event": "event",
    "act": "event",
    "possession": "finance",
}
# Words of the news whose first sense in WordNet is another.
_OVERRIDES = {
    **dict.fromkeys("newspaper bank unit division subsidiary group board airline maker fund".split(), "organization"),
    **dict.fromkeys("country nation state province".split(), "location"),
    **dict.fromkeys("dlr dlrs cts stg debt dollar yen stake share profit price loss".split(), "finance"),
    **dict.fromkeys("person queen host head candidate".split(), "person"),
    **dict.fromkeys("court".split(), "government_agency"),
    **dict.fromkeys("administration".split(), "government"),
    **dict.fromkeys("gold silver".split(), "chemistry"),
    "plant": "building",
}
_ABSTRACT = frozenset(
    "act attribute cognition communication event feeling motive phenomenon process relation state".split()
)
_PLACES = "country.n.02 american_state.n.01 canadian_province.n.01 national_capital.n.01 continent.n.01".split()

_COMMON = 5  # times that a word was tagged in SemCor
_THWARTING = """prevent.v.01 prevent.v.02 obstruct.v.01 forbid.v.01 reject.v.01 refuse.v.01 refuse.v.02 disapprove.v.02
    cancel.v.01 revoke.v.02 invalidate.v.01 postpone.v.01 delay.v.01 abandon.v.01 abandon.v.02 discard.v.01 end.v.02
    discontinue.v.01 oppose.v.01 fight.v.02 undermine.v.01 sabotage.v.01 endanger.v.01 avoid.v.01 destroy.v.02"""
_UNTRUE = "false.a.01 incorrect.a.01 inaccurate.a.01 untruthful.a.01 dishonest.a.01 unsupported.a.02 false.s.02"


def lexicon_file(progress: Progress) -> Path:
    target = cached("lexicon-4")
    with filling(target) as scratch:
        if scratch:
            folder = wordnet_folder(progress)
            with progress.step("Compiling the lexicon"):
                (scratch / "lexicon.json").write_text(json.dumps(_compile(folder)))
    return target / "lexicon.json"


@cache
def read_lexicon(path: Path) -> Lexicon:
    fields = json.loads(path.read_bytes())
    return Lexicon(**{name: frozenset(value) if isinstance(value, list) else value for name, value in fields.items()})  # type: ignore[arg-type]


def _compile(folder: Path) -> dict[str, Any]:
    wordnet = open_wordnet(folder)
    anchors = {wordnet.synset(name): type_ for type_, names in _BY_HYPERNYM.items() for name in names.split()}
    nouns, abstract, places = {}, [], []
    for lemma in wordnet.all_lemma_names("n"):
        word = lemma.replace("_", " ")
        senses = wordnet.synsets(lemma, "n")
        common = [sense for sense in senses if lemma in sense.lemma_names() and not sense.instance_hypernyms()]
        if common:
            file = common[0].lexname().removeprefix("noun.")
            lineage = (common[0], *common[0].closure(methodcaller("hypernyms")))
            nouns[word] = next((anchors[sense] for sense in lineage if sense in anchors), _BY_FILE.get(file, UNTYPED))
            abstract += [word] * (file in _ABSTRACT and word not in _OVERRIDES)
    for kind in (
        kind
        for name in _PLACES
        for kind in (wordnet.synset(name), *wordnet.synset(name).closure(methodcaller("hyponyms")))
    ):
        places += [
            name.replace("_", " ").lower()
            for place in kind.instance_hyponyms()
            for name in place.lemma_names()
            if len(name) > 2
        ]
    irregular = {
        name: dict(line.split()[:2] for line in (folder / f"{name}.exc").read_text().splitlines())
        for name in ("verb", "noun")
    }
    return {
        "verbs": list(wordnet.all_lemma_names("v")),
        "adjectives": list(wordnet.all_lemma_names("a")),
        "nouns": {**nouns, **_OVERRIDES},
        "abstract": abstract,
        "places": places,
        "others": [
            word for part in "rn" for word in wordnet.all_lemma_names(part) if "_" not in word and word not in nouns
        ],
        "irregular_verbs": {**irregular["verb"], "does": "do", "goes": "go"},
        "irregular_nouns": {**irregular["noun"], "data": "data", "media": "media", "bases": "base"},
        **_classes(wordnet),
        "genders": _genders(wordnet, {*places}, word_counts(folder)),
    }


def _genders(wordnet: Any, places: set[str], uses: dict[str, int]) -> dict[str, str]:
    """The first names that are common in English, and those of other lists that are seldom anything else.

    English lists decide a name's gender, if they have it.
    """
    from faker.providers import person

    genders: dict[str, dict[int, set[str]]] = defaultdict(lambda: defaultdict(set))  # name -> a list's rank -> genders
    lists, surnames = Counter[str](), set[str]()
    for locale in iter_modules(person.__path__):
        provider = import_module(f"{person.__name__}.{locale.name}").Provider
        rank = 0 if locale.name in ("en_US", "en_GB") else 1 if locale.name in ("en", "en_IE", "en_NZ") else 2
        surnames.update(map(str.lower, provider.last_names) if not rank else ())
        for gender, attribute in (("m", "first_names_male"), ("f", "first_names_female")):
            names = getattr(provider, attribute, ())
            for name in {name.lower() for name in names} if isinstance(names, Collection) else ():
                genders[name][rank].add(gender)
                lists[name] += 1

    def is_name(name: str) -> bool:
        if not (name.isalpha() and name[0] < "ɐ" and len(name) > 1) or name in FUNCTION_WORDS:
            return False
        other = name in surnames or wordnet.synsets(name)
        rare = name not in places and all(uses.get(word, 0) < _COMMON for word in (name, wordnet.morphy(name, "v")))
        return 0 in genders[name] or not other or (rare and lists[name] > 1 + (name in surnames))

    best = {name: ranks[min(ranks)] for name, ranks in sorted(genders.items()) if is_name(name)}
    return {name: min(some) * (len(some) == 1) for name, some in best.items()}


def _classes(wordnet: Any) -> dict[str, Any]:
    def senses(names: str, pointer: str) -> set[Any]:
        anchors = [wordnet.synset(name) for name in names.split()]
        return {*anchors, *(near for anchor in anchors for near in anchor.closure(methodcaller(pointer), 3))}

    def words(some: set[Any], ranks: int) -> set[str]:
        """Those of which one of the commonest senses is among these."""
        lemmas = (lemma for sense in some for lemma in sense.lemmas())
        return {
            lemma.name().replace("_", " ")
            for lemma in lemmas
            if lemma.synset() in wordnet.synsets(lemma.name(), lemma.synset().pos().replace("s", "a"))[:ranks]
        }

    untrue = words(senses(_UNTRUE, "similar_tos"), 2)
    homelands: dict[str, str] = {}
    for word in wordnet.all_lemma_names("a"):
        for lemma in wordnet.lemmas(word, "a"):
            for place in lemma.pertainyms() if lemma.name().istitle() else ():
                if place.synset().instance_hypernyms() and place.synset().lexname() in ("noun.location", "noun.object"):
                    homelands.setdefault(word.replace("_", " "), place.name().replace("_", " "))
    return {
        "homelands": {**homelands, "american": "United States", "british": "United Kingdom"},
        "roles": sorted(words(set(wordnet.synset("person.n.01").closure(methodcaller("hyponyms"))), 2)),
        "motion": [
            verb for verb in wordnet.all_lemma_names("v") if wordnet.synsets(verb, "v")[0].lexname() == "verb.motion"
        ],
        "thwarting": sorted(words(senses(_THWARTING, "hyponyms"), 3)),
        "untrue": sorted(untrue | {word + "ly" for word in untrue}),
    }
