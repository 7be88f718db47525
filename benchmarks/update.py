"""Adding documents to a built home, and bringing the predictions of the pairs that they touch up to date.

python benchmarks/update.py HOME FILE...
"""

import sys
from pathlib import Path

from measure import KGP, cost_of, report

home = Path(sys.argv[1]).resolve()
for words in (["ingest", "text", *sys.argv[2:]], ["predict", "--touched"]):
    cost = cost_of([*KGP, "--home", home, *words], home)
    print(cost.output)
    report(" ".join(words[:2]), cost.seconds, cost.samples)
