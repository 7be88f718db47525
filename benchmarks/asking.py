"""How long `ask` takes, warm, through the Python API.

    python benchmarks/asking.py HOME [QUESTIONS]

Each question is a random fact with one end hidden, so entities and relations come as often as the corpus has them.
"""

import random
import sys
import time

import numpy as np

from kgplatform import Platform

FACTS = "MATCH (s)-[f:FACT]->(o) WHERE f.id % 97 = 0 RETURN s.name, f.relation, o.name ORDER BY f.id"


def main(home, count):
    draw = random.Random(0)
    with Platform(home) as platform:
        facts = draw.sample([tuple(row.values()) for row in platform.query(FACTS)], 2 * count + 20)
        questions = [draw.choice([(s, r, "?"), ("?", r, o)]) for s, r, o in facts]
        for question in questions[-20:]:
            platform.ask(*question)
        for name, limit, some in (
            ("stated facts", 0, questions[:count]),
            ("checked answers", 20, questions[count:-20]),
        ):
            times = []
            for question in some:
                started = time.perf_counter()
                platform.ask(*question, limit=limit)
                times.append(1000 * (time.perf_counter() - started))
            print("{}: median {:.0f} ms, 95th percentile {:.0f} ms".format(name, *np.percentile(times, [50, 95])))


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]) if sys.argv[2:] else 200)
