"""CaRB's gold tuples: sentence, relation and arguments, between tabs."""

from kgplatform.loaders.files import Source
from kgplatform.runtime.errors import InputError


def read_gold(source: Source) -> dict[str, list[tuple[str, str, str]]]:
    """For each sentence: the first argument, the relation, and the other arguments as one, without context columns."""
    gold: dict[str, list[tuple[str, str, str]]] = {}
    with source.open() as file:
        for number, line in enumerate(file, 1):
            if not line.strip():
                continue
            columns = [column.strip() for column in line.split("\t") if not column.startswith("C: ")]
            if len(columns) < 2:
                raise InputError(
                    f"{source.place(number)}: expected a sentence, a relation and arguments, between tabs."
                )
            sentence, relation, *arguments = columns
            gold.setdefault(sentence, []).append((" ".join(arguments[:1]), relation, " ".join(arguments[1:]).strip()))
    if not gold:
        raise InputError(f"{source.name} has no gold tuples.")
    return gold
