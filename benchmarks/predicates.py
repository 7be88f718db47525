"""How often the converter agrees with the released parses of Levy/Holt.

python benchmarks/predicates.py LEVY_HOLT_FOLDER
"""

import sys
from pathlib import Path

from kgplatform import Progress
from kgplatform.language.phrases import normal_form
from kgplatform.language.predicates import from_predicate, to_predicate
from kgplatform.loaders.lexicon import lexicon_file, read_lexicon

lexicon = read_lexicon(lexicon_file(Progress()))
texts, parses = ((Path(sys.argv[1]) / name).read_text().splitlines() for name in ("dev_s.txt", "dev_rels.txt"))
sides = matched = ordered = round_trips = 0
for text_row, parse_row in zip(texts, parses, strict=True):
    for text, parse in zip(text_row.split("\t")[:2], parse_row.split("\t")[:2], strict=True):
        if text.count(",") != 2 or len(parse.split()) != 3:
            continue
        (first, phrase, second), (released, argument, _) = text.lower().split(","), parse.split()
        relation, passive = normal_form(phrase, lexicon)
        predicate, swapped = to_predicate(relation, lexicon)
        leading = second if passive != swapped else first
        reading = from_predicate(released, lexicon)
        sides += 1
        matched += predicate == released
        ordered += predicate == released and any(word[:3] in leading for word in argument.split("::")[0].split("_"))
        round_trips += bool(reading) and to_predicate(reading[0], lexicon) == (released, reading[1])
print(
    f"{sides:,} parsed sides. From their words to the released predicate: {matched / sides:.1%}, "
    f"with the same first argument too: {ordered / sides:.1%}.\n"
    f"From the predicate to text and back: {round_trips / sides:.1%}."
)
