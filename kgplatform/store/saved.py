"""The saved queries: what each gives, and what it takes."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Any

from kgplatform.cypher import statements
from kgplatform.runtime.errors import InputError

ENTITY_PARAMETERS = ("entity", "subject", "object")
PARAMETER = re.compile(r"\$(\w+)")


@dataclass(frozen=True)
class SavedQuery:
    name: str
    description: str
    parameters: dict[str, str | int | float | None]  # each with its default; one with None is text, and must be given
    cypher: str

    def arguments(self, given: Mapping[str, Any]) -> dict[str, Any]:
        """A value for every parameter, of its default's type, so that the name 1987 is text."""
        if unknown := given.keys() - self.parameters.keys():
            raise InputError(f"{self.name} takes {', '.join(self.parameters)}, and not {', '.join(sorted(unknown))}.")
        values = {}
        for key, default in self.parameters.items():
            if (value := given.get(key, default)) is None:
                raise InputError(f"{self.name} needs a value for {key}, as in `--param {key}=...`.")
            try:
                values[key] = str(value) if default is None else type(default)(value)
            except TypeError, ValueError:
                raise InputError(f"{key} takes a number such as {default}, not {value!r}.") from None
        return values


def saved_queries() -> dict[str, SavedQuery]:
    """Each saved query by name, with its description, parameters and Cypher."""
    return {name: _parse(name, text) for name, text in statements("saved").items()}


def saved_query(name: str) -> SavedQuery:
    if name not in (found := saved_queries()):
        raise InputError(f"No saved query is called {name}. Try {', '.join(get_close_matches(name, found) or found)}.")
    return found[name]


def _parse(name: str, text: str) -> SavedQuery:
    description, *lines = text.splitlines()
    defaults = {key: json.loads(value) for key, value in re.findall(r"^// default: (\w+) = (.*)$", text, re.MULTILINE)}
    cypher = "\n".join(lines[len(defaults) :])
    required = dict.fromkeys(key for key in PARAMETER.findall(cypher) if key not in defaults)
    return SavedQuery(name, description.removeprefix("// "), required | defaults, cypher)
