"""Time and peak memory of `kgp build`, server included, in a new home that is kept.

python benchmarks/build.py HOME FILE...
"""

import sys
from pathlib import Path

from measure import KGP, cost_of

home = Path(sys.argv[1]).resolve()
cost = cost_of([*KGP, "--home", home, "build", *sys.argv[2:]], home)
print(f"{cost.output}\n{cost.seconds:.0f} s, {cost.gigabytes:.1f} GB")
