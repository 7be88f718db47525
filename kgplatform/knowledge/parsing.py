"""The parser that reads sentences at question time."""

from kgplatform.loaders.resources import spacy_pipeline
from kgplatform.models.corpus.trees import Trees
from kgplatform.models.pretrained import held
from kgplatform.runtime.context import Context
from kgplatform.runtime.settings import DEFAULT_PIPELINE


def trees_of(context: Context) -> Trees:
    return held(Trees, spacy_pipeline(DEFAULT_PIPELINE, context.progress), context.lexicon)
