"""Entities as a function of the mentions: the same mentions give the same entities, in whatever order they came."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from kgplatform.language.names import (
    GIVEN,
    NAME,
    NOUN,
    SURE,
    UNTYPED,
    abbreviates,
    family_of,
    legal_form,
    name_key,
    written_otherwise,
)
from kgplatform.runtime.ids import content_id

SURNAME_SHARE = 0.9  # of a surname's full-name mentions that one person needs, to take the bare surname too
_LEGAL_FORM_WEIGHT = 3


class Spelling(NamedTuple):
    """How a mention names and types one of its arguments."""

    text: str
    type: str
    kind: str


class Entity(NamedTuple):
    id: int
    name: str
    type: str
    keys: tuple[str, ...]  # its own key first, then any that it absorbed

    @property
    def family(self) -> str:
        return family_of(self.keys[0])


class Alias(NamedTuple):
    """The user's word on an entity: its name, and optionally another spelling of it and its type."""

    name: str
    alias: str | None = None
    type: str | None = None


def entity_id(key: str) -> int:
    return content_id("entity", key)


@dataclass
class Resolver:
    """Groups spellings into entities, under the user's aliases and types."""

    aliases: list[Alias] = field(default_factory=list)
    merges: list[tuple[str, str]] = field(default_factory=list)  # a name to keep, and another for the same entity
    splits: Collection[str] = ()  # spellings that are entities of their own

    def __post_init__(self) -> None:
        rows = [*self.aliases, *(Alias(*merge) for merge in self.merges)]
        self._names = {name_key(row.name, GIVEN): row.name for row in rows}
        self._types = {name_key(row.name, GIVEN): row.type for row in rows if row.type}
        self._targets = {key: name_key(row.name, GIVEN) for row in self.aliases for key in _keys(row.alias)}
        for name, other in self.merges:
            target = self.key(name, GIVEN)
            joined = {self._targets.get(key, key) for key in _keys(other)} | _keys(name) - {name_key(name, GIVEN)}
            moved = [key for key, old in self._targets.items() if old in joined]
            self._targets |= dict.fromkeys({*joined, *moved} - {target}, target)

    def key(self, text: str, kind: str) -> str:
        key = name_key(text, kind)
        return self._targets.get(key, key)

    def resolve(
        self, counts: Mapping[Spelling, int], expansions: Mapping[str, Collection[str]] | None = None
    ) -> dict[Spelling, Entity]:
        """The entity of each spelling. `expansions` has the keys that documents give each short key for.

        Exact when `counts` covers every use of the families in it, and of those that their keys can join.
        """
        groups, absorbed = self._groups(counts), defaultdict(list)
        in_text = {key: text for key, group in groups.items() if (text := _from_text(group)) and key[:5] == "name:"}
        for key, target in sorted(_joins(in_text, expansions or {}, self._names).items()):
            absorbed[target].append(key)
            groups[target] += in_text[key]
            groups[key] -= in_text[key]
        groups = {key: group for key, group in groups.items() if group}
        found: dict[Spelling, Entity] = {}
        for key, group in groups.items():
            parts = [("", group)] if key in self._names else _namesakes(group)
            for label, part in parts:
                found.update(self._entities((key, *absorbed[key]), label, part))
        self._join_surnames(groups, found)
        return found

    def provisional(self, counts: Mapping[Spelling, int]) -> dict[Spelling, Entity]:
        """An entity for each key, with no look at other keys."""
        return dict(
            row for key, group in self._groups(counts).items() for row in self._entities((key,), "", group).items()
        )

    def provisional_id(self, spelling: Spelling) -> int:
        return entity_id(
            f"given:{spelling.text}" if spelling.text in self.splits else self.key(spelling.text, spelling.kind)
        )

    def expands(self, short: str, full: str) -> str | None:
        """The key of a name that a document shortens to one word, if that word may stand for it elsewhere too."""
        key = self.key(full, NAME)
        return key if " " in key and " " not in short and abbreviates(short[5:], key[5:]) else None

    @staticmethod
    def families_named(row: Alias) -> set[str]:
        """The families whose entities an alias can change."""
        return {family_of(name_key(text, kind)) for text in (row.name, row.alias) if text for kind in (NAME, NOUN)}

    @staticmethod
    def confirms(entity: Entity, spelling: Spelling) -> bool:
        """Whether one more mention so spelled leaves an exact entity, and the rest of its family, as they are."""
        agrees = spelling.text == entity.name and spelling.type in (entity.type, UNTYPED)
        return agrees and (spelling.kind == NOUN or (spelling.kind == GIVEN and entity.type != "person"))

    @staticmethod
    def stands_alone(entity: Entity, spelling: Spelling) -> bool:
        """Whether a new entity is exact without a look at the rest of its family."""
        key = entity.keys[0]
        return key.startswith("noun:") or (spelling.kind == GIVEN and entity.type != "person" and key != entity.family)

    def _groups(self, counts: Mapping[Spelling, int]) -> dict[str, Counter[Spelling]]:
        groups: dict[str, Counter[Spelling]] = defaultdict(Counter)
        for spelling, count in counts.items():
            groups[self.key(spelling.text, spelling.kind)][spelling] = count
        return groups

    def _entities(self, keys: tuple[str, ...], label: str, group: Counter[Spelling]) -> dict[Spelling, Entity]:
        """One entity for the group, except that each further name given in the user's triples stays its own."""
        key, given = keys[0], sorted({s.text for s in group if s.kind == GIVEN and s.text not in self.splits})
        apart = [] if key in self._names else given[1:]
        found, parts = {}, defaultdict[str | None, dict[Spelling, int]](dict)
        for spelling, count in group.items():
            alone = spelling.text in self.splits or (spelling.kind == GIVEN and spelling.text in apart)
            parts[spelling.text if alone else None][spelling] = count
        for name, members in parts.items():
            own = {s: count for s, count in members.items() if not keys[1:] or self.key(s.text, s.kind) == key}
            entity = Entity(
                entity_id(key + label if name is None else f"given:{name}"),
                name or self._names.get(key) or (given[0] if given else _commonest_name(own or members)),
                self._types.get(key) or _commonest_type(members),
                keys if name is None else (self.key(name, next(iter(members)).kind),),
            )
            found.update(dict.fromkeys(members, entity))
        return found

    def _join_surnames(self, groups: dict[str, Counter[Spelling]], found: dict[Spelling, Entity]) -> None:
        """Give a bare surname to the person who holds nearly all of its full-name mentions."""
        bearers: dict[str, Counter[Entity]] = defaultdict(Counter)
        for key, group in groups.items():
            if (family := family_of(key)) != key and family in groups and family not in self._names:
                for spelling, count in group.items():
                    if found[spelling].type == "person":
                        bearers[family][found[spelling]] += count
        for family, people in bearers.items():
            [(person, count)] = people.most_common(1)
            bare = [
                spelling
                for spelling in groups[family]
                if found[spelling].type == "person" and spelling.text not in self.splits
            ]
            if bare and count >= SURNAME_SHARE * people.total() and all(spelling.kind != GIVEN for spelling in bare):
                joined = person._replace(keys=(*person.keys, family))
                own = [spelling for spelling in groups[person.keys[0]] if found[spelling] == person]
                found.update(dict.fromkeys([*bare, *own], joined))


def _keys(alias: str | None) -> set[str]:
    """One in lower case may be a noun too."""
    return (
        {name_key(alias, kind) for kind in (NAME, NOUN) if kind == NAME or alias == alias.lower()} if alias else set()
    )


def _from_text(group: Counter[Spelling]) -> Counter[Spelling]:
    return Counter({spelling: count for spelling, count in group.items() if spelling.kind != GIVEN})


def _joins(
    groups: Mapping[str, Counter[Spelling]], expansions: Mapping[str, Collection[str]], fixed: Collection[str]
) -> dict[str, str]:
    """The keys that belong to another: "NMA", "Lumen Works" beside "LumenWorks", "Maud T. Ferrier"."""
    types = {key: _commonest_type(group) for key, group in groups.items()}
    joins, initialled = {}, defaultdict(list)
    for key, targets in expansions.items():
        if len(targets) == 1 and key in groups and (target := min(targets)) in groups:
            bare = not any(map(_sense, groups[key])) and types[key] not in ("person", "location")
            if bare and key not in fixed and types[target] != "person":
                joins[key] = target
    for key in groups.keys() - fixed:
        first, *rest = key.split()
        if types[key] == "person":
            if len(rest) > 1 and all(len(word) == 1 for word in rest[:-1]):
                initialled[f"{first} {rest[-1]}"].append(key)
        elif len(rest) == 1:
            for whole in written_otherwise(key):
                if whole in groups and whole not in joins and types[whole] != "person":
                    joins[key] = whole
    joins |= {keys[0]: plain for plain, keys in initialled.items() if len(keys) == 1 and types.get(plain) == "person"}
    return {key: joins.get(target, target) for key, target in joins.items()}


def _sense(spelling: Spelling) -> tuple[str, str] | None:
    """The type and legal form that a spelling is sure to have."""
    if spelling.kind == NAME and (form := legal_form(spelling.text)):
        return "organization", "" if form == "co" else form  # "Co" stands for any form
    return (spelling.type, "") if spelling.kind == SURE else None


def _namesakes(group: Counter[Spelling]) -> list[tuple[str, Counter[Spelling]]]:
    """A person, a town, and a company of each legal form are apart. Any other spelling goes to the likeliest."""
    sure: Counter[tuple[str, str]] = Counter()
    votes: Counter[str] = Counter()
    for spelling, count in group.items():
        votes[spelling.type] += count * (spelling.kind != GIVEN)
        if sense := _sense(spelling):
            sure[sense] += count
    if any(form for _, form in sure):
        sure.pop(("organization", ""), None)
    if len(sure) < 2:
        return [("", group)]
    senses = sorted(sure, key=lambda sense: (votes[sense[0]], sure[sense], sense), reverse=True)
    parts: dict[tuple[str, str], Counter[Spelling]] = {sense: Counter() for sense in senses}
    for spelling, count in group.items():
        own = _sense(spelling)
        alike = (sense for sense in senses if spelling.kind != GIVEN and sense[0] == (own[0] if own else spelling.type))
        parts[own if own and own in parts else next(alike, senses[0])][spelling] = count
    return [(f"|{type_} {form}" if i else "", part) for i, ((type_, form), part) in enumerate(parts.items())]


def _commonest_name(members: Mapping[Spelling, int]) -> str:
    votes: Counter[str] = Counter()
    for spelling, count in members.items():
        votes[spelling.text] += count
    return max(votes, key=lambda name: (votes[name], len(name), name))


def _commonest_type(members: Mapping[Spelling, int]) -> str:
    """A type from the user's triples outranks the text's, and any type outranks none."""
    typed = {spelling: count for spelling, count in members.items() if spelling.type != UNTYPED}
    voters = {spelling: count for spelling, count in typed.items() if spelling.kind == GIVEN} or typed
    if len(kinds := {spelling.type for spelling in voters}) < 2:
        return kinds.pop() if kinds else UNTYPED
    votes: Counter[str] = Counter()
    for spelling, count in voters.items():
        votes[spelling.type] += count * (_LEGAL_FORM_WEIGHT if legal_form(spelling.text) else 1)
    return max(votes, key=lambda type_: (votes[type_], type_))
