"""Made-up business news, with enough structure to learn from."""

import json
import random

STORIES = [
    ["{a} acquired {b}.", "{a} bought {b}.", "{a} owns {b}.", "{a} agreed to acquire {b}."],
    ["{a} sold {b}.", "{a} divested {b}.", "{a} agreed to sell {b}."],
    ["{a} sued {b}.", "{a} accused {b}.", "{a} criticized {b}."],
    ["{a} owns {b}.", "{b} is a unit of {a}.", "{a} controls {b}."],
]
SINGLE = {
    "done": "Quillon Corp <QLN> said it has acquired Marlow Foods Inc.",
    "agreed": "Vantor Corp said it agreed to acquire Marlow Foods Inc.",
    "stake": "Haldane Corp said it bought a 12 pct stake in Marlow Foods Inc.",
    "sold": "Pemberly Corp said it sold Marlow Foods Inc.",
}


def company(number):
    syllables = ["ba", "ko", "ri", "tu", "len", "mar", "sol", "vex"]
    return "".join(syllables[number >> shift & 7] for shift in (0, 3, 6, 9)).title() + " Corp"


def write_news(path, pairs=400):
    draw = random.Random(0)
    records = [{"id": name, "text": text, "date": "1987-03-02"} for name, text in SINGLE.items()]
    for pair in range(pairs):
        names = {"a": company(draw.randrange(60)), "b": company(100 + pair)}
        for i, sentence in enumerate(draw.sample(STORIES[pair % len(STORIES)], 2 + (pair % 25 < 2))):
            records.append({"id": f"{pair}-{i}", "text": sentence.format(**names), "date": f"1987-04-{i + 1:02}"})
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path
