"""What each measure of `runtime/startup.py` saves, as medians of whole commands.

python benchmarks/startup.py HOME
"""

import statistics
import sys

from measure import cost_of

from kgplatform import Platform
from kgplatform.runtime.settings import DEFAULT_NLI

RUNS = 5
PLAIN = "import contextlib, kgplatform.runtime.startup as s; s.{} = lambda *_: contextlib.nullcontext(); "
KGP = "from kgplatform.cli.main import main; main()"
PARSE = "from kgplatform.corpus.parsing import _extractor; _extractor('en_core_web_sm', True)"


def median(code, *words):
    return statistics.median(cost_of([sys.executable, "-c", code, *words]).seconds for _ in range(RUNS))


def main(home):
    Platform(home).start()
    for what, measure, code, words in (
        ("kgp status", "without", KGP, ["--home", home, "status"]),
        ("a parser's start", "without", PARSE, []),
        ("kgp nli", "as_short_program", KGP, ["--home", home, "nli", "A.", "B.", "--checkpoint", DEFAULT_NLI]),
    ):
        ours, plain = median(code, *words), median(PLAIN.format(measure) + code, *words)
        print(f"{what}: {ours:.2f} s, and {plain:.2f} s with no `{measure}`")


if __name__ == "__main__":
    main(*sys.argv[1:])
