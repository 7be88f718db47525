"""Entities as a function of the mentions: the same mentions give the same entities, in whatever order they came."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from kgplatform.language.names import GIVEN, NAME, NOUN, UNTYPED, family_of, has_legal_form, name_key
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

    def __post_init__(self) -> None:
        self._names = {name_key(row.name, GIVEN): row.name for row in self.aliases}
        self._types = {name_key(row.name, GIVEN): row.type for row in self.aliases if row.type}
        self._targets = {
            name_key(row.alias, kind): name_key(row.name, GIVEN)
            for row in self.aliases
            for kind in (NAME, NOUN)
            if row.alias and (kind == NAME or row.alias == row.alias.lower())
        }

    def key(self, text: str, kind: str) -> str:
        key = name_key(text, kind)
        return self._targets.get(key, key)

    def resolve(self, counts: Mapping[Spelling, int]) -> dict[Spelling, Entity]:
        """The entity of each spelling. Exact when `counts` covers every mention of the families in it."""
        groups: dict[str, Counter[Spelling]] = defaultdict(Counter)
        for spelling, count in counts.items():
            groups[self.key(spelling.text, spelling.kind)][spelling] = count
        found: dict[Spelling, Entity] = {}
        for key, group in groups.items():
            found.update(self._entities(key, group))
        self._join_surnames(groups, found)
        return found

    @staticmethod
    def families_named(row: Alias) -> set[str]:
        """The families whose entities an alias can change."""
        return {family_of(name_key(text, kind)) for text in (row.name, row.alias) if text for kind in (NAME, NOUN)}

    @staticmethod
    def confirms(entity: Entity, spelling: Spelling) -> bool:
        """Whether one more mention so spelled leaves an exact entity, and the rest of its family, as they are."""
        agrees = spelling.text == entity.name and spelling.type in (entity.type, UNTYPED)
        return agrees and (entity.type != "person" or spelling.kind == NOUN)

    @staticmethod
    def stands_alone(entity: Entity) -> bool:
        """Whether a new entity is exact without a look at the rest of its family."""
        key = entity.keys[0]
        return key.startswith("noun:") or (entity.type != "person" and key != entity.family)

    def _entities(self, key: str, group: Counter[Spelling]) -> dict[Spelling, Entity]:
        """One entity for the key, except that each further name given in the user's triples stays its own."""
        given = sorted({spelling.text for spelling in group if spelling.kind == GIVEN})
        apart = [] if key in self._names else given[1:]
        found = {}
        for name in [None, *apart]:
            members = {
                spelling: count
                for spelling, count in group.items()
                if (spelling.text if spelling.kind == GIVEN and spelling.text in apart else None) == name
            }
            entity = Entity(
                entity_id(key if name is None else f"given:{name}"),
                name or self._names.get(key) or (given[0] if given else _commonest_name(members)),
                self._types.get(key) or _commonest_type(members),
                (key,),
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
            bare = groups[family]
            if count >= SURNAME_SHARE * people.total() and all(
                spelling.kind == NAME and found[spelling].type == "person" for spelling in bare
            ):
                joined = person._replace(keys=(*person.keys, family))
                own = [spelling for spelling in groups[person.keys[0]] if found[spelling] == person]
                found.update(dict.fromkeys([*bare, *own], joined))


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
        votes[spelling.type] += count * (_LEGAL_FORM_WEIGHT if has_legal_form(spelling.text) else 1)
    return max(votes, key=lambda type_: (votes[type_], type_))
