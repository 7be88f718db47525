"""What holds COOCE back: its encoder, its data or its training. Each row is set beside a chain of plain counts.

    python benchmarks/encoders.py HOME [ROW...]

HOME has a corpus. Trained models are kept there, so a second run goes on where the first stopped.
"""

import sys

from kgplatform import Platform
from kgplatform.links import training
from kgplatform.links.ranking import estimate
from kgplatform.links.scoring import mention_precisions
from kgplatform.models.links.counts import Counts
from kgplatform.models.links.dataset import TEST, TRAIN
from kgplatform.runtime.settings import BERT

PAPER = {"held_out": 0.1, "max_mentions": 1_000, "epochs": 2}
ROWS = {
    "MiniLM frozen": ("cpu", {}),
    "MiniLM frozen, 2,500 mentions": ("cpu", {"max_mentions": 2_500}),
    "MiniLM frozen, 1,000 mentions": ("cpu", {"max_mentions": 1_000}),
    "MiniLM fine-tuned": ("cpu", {"fine_tune": True, "tuned_layers": 0, "epochs": 3}),
    "BERT frozen": ("cpu", {"encoder": BERT}),
    "BERT frozen, 2 epochs": ("cpu", {"encoder": BERT, "epochs": 2}),
    "BERT fine-tuned": ("cpu", {"encoder": BERT, "fine_tune": True, "tuned_layers": 2, "epochs": 2}),
    "paper, frozen": ("paper", {**PAPER, "fine_tune": False}),
    "paper": ("paper", PAPER),
}

with Platform(sys.argv[1]) as platform:
    context = platform._context
    for name in sys.argv[2:] or ROWS:
        run = training.train(context, "cooce", training.settings_for("cooce", *ROWS[name]), make_current=False)
        _, dataset, predictor = training.load(context, run)
        test, train = dataset.examples(TEST), dataset.split == TRAIN
        scorers = predictor.scorer(test, train), Counts(dataset, train).chain
        (whole, own), (_, chain) = (mention_precisions(dataset, scorer, test) for scorer in scorers)
        found = (estimate(values, dataset.pair[dataset.row[test]]) for values in (whole, own, own - chain))
        told = "MAP {0.value:.3f}, novel {1.value:.3f}, over the chain {2.value:+.3f} ({2.low:+.3f} to {2.high:+.3f})"
        print(f"{name}: {told.format(*found)}; dev {run.metrics['dev_map_novel']:.3f}", flush=True)
