"""Models with the shapes of the real ones and random weights, and made-up text for them. None needs a network."""

import numpy as np
import torch
import transformers
from tokenizers import Tokenizer, models, pre_tokenizers, processors

from kgplatform.corpus.records import MENTION_COLUMNS, Corpus, TypedRelation
from kgplatform.knowledge.records import LABELS
from kgplatform.runtime.ids import content_id

WORDS = 30_000
_NLI = {"vocab_size": WORDS + 4, "id2label": dict(enumerate(LABELS))}
_SMALL = {"hidden_size": 384, "intermediate_size": 1536}
_DISENTANGLED = {"relative_attention": True, "position_buckets": 256, "pos_att_type": ["p2c", "c2p"]}
CONFIGS = {
    "bert-base": ("AutoModelForSequenceClassification", transformers.BertConfig(**_NLI)),
    "minilm": ("AutoModel", transformers.BertConfig(vocab_size=WORDS + 4, num_hidden_layers=6, **_SMALL)),
    "deberta-xsmall": (
        "AutoModelForSequenceClassification",
        transformers.DebertaV2Config(
            **_NLI,
            **_SMALL,
            **_DISENTANGLED,
            num_hidden_layers=12,
            num_attention_heads=6,
            share_att_key=True,
            position_biased_input=False,
            norm_rel_ebd="layer_norm",
        ),
    ),
    "tinyroberta": (
        "AutoModelForQuestionAnswering",
        transformers.BertConfig(vocab_size=WORDS + 4, num_hidden_layers=6),
    ),
}


def save_model(name, folder):
    special = {f"{role}_token": f"[{role.upper()}]" for role in ("pad", "unk", "cls", "sep")}
    vocabulary = {word: i for i, word in enumerate([*special.values(), *(f"w{i}" for i in range(WORDS))])}
    words = Tokenizer(models.WordLevel(vocabulary, "[UNK]"))
    words.pre_tokenizer = pre_tokenizers.Whitespace()
    words.post_processor = processors.BertProcessing(("[SEP]", 3), ("[CLS]", 2))
    transformers.PreTrainedTokenizerFast(tokenizer_object=words, **special).save_pretrained(folder / name)
    kind, config = CONFIGS[name]
    torch.manual_seed(0)
    getattr(transformers, kind).from_config(config).save_pretrained(folder / name)
    return str(folder / name)


def texts(count, shortest, longest):
    random = np.random.default_rng(longest)
    lengths = random.integers(shortest, longest + 1, count)
    return [" ".join(f"w{i}" for i in random.integers(WORDS, size=length)) for length in lengths]


def corpus(pairs):
    """Each pair has three of 300 relations, and each sentence 12 to 50 words and two mentions."""
    random, sentences = np.random.default_rng(0), texts(pairs * 3 // 2 + 1, 12, 50)
    relations = {i: TypedRelation(i, f"w{i}", "thing", "thing") for i in range(300)}
    rows = []
    for mention in range(3 * pairs):
        pair, sentence = mention % pairs, mention // 2
        subject, object_, relation = pair // 4, pairs + pair, int(pair % 30 * 10 + random.integers(10))
        start = sentences[sentence].index(" ", 10 + 30 * (mention % 2)) + 1
        fact = content_id(subject, relation, object_)
        rows.append((fact, subject, relation, object_, sentence, sentence, start, start + 2))
    columns = dict(zip(MENTION_COLUMNS, np.array(rows).T, strict=True))
    return Corpus.of(relations, columns, lambda ids: [sentences[i] for i in ids], lambda ids: [f"w{i}" for i in ids])
