"""`kgp nli --pairs`, look-up included, beside sentence-transformers' CrossEncoder on the same checkpoint.

    python benchmarks/nli_speed.py HOME PAIRS [COUNT]

HOME has knowledge and a trained model. Each side is timed on the same pairs with its models loaded. Where the hardware
has bf16, which kgp then uses, CrossEncoder is timed in that too. Needs `pip install sentence-transformers`.
"""

import sys
import time
from random import Random

import torch
from sentence_transformers import CrossEncoder

from kgplatform import Platform
from kgplatform.models.devices import has_bf16
from kgplatform.runtime.settings import DEFAULT_NLI


def timed(classify, pairs):
    classify(pairs[:8])
    started = time.perf_counter()
    labels = classify(pairs)
    return len(pairs) / (time.perf_counter() - started), labels


def main(home, path, count="2000"):
    with Platform(home) as platform:
        pairs = Random(0).sample(list(platform.read_pairs(path)), int(count))
        ours, labels = timed(lambda some: [answer.without_knowledge for answer in platform.nli_pairs(some)], pairs)
    print(f"kgp nli, {'bf16' if has_bf16() else 'fp32'}: {ours:.1f} pairs/s")
    peers = {"defaults": {}} | ({"bf16": {"model_kwargs": {"dtype": torch.bfloat16}}} if has_bf16() else {})
    for name, how in peers.items():
        peer = CrossEncoder(DEFAULT_NLI, **how)
        theirs, logits = timed(peer.predict, pairs)
        same = sum(peer.config.id2label[int(i)] == label for i, label in zip(logits.argmax(1), labels, strict=True))
        print(f"CrossEncoder, {name}: {theirs:.1f} pairs/s; ratio {ours / theirs:.2f}; {same} of {len(pairs)} agree")


if __name__ == "__main__":
    main(*sys.argv[1:])
