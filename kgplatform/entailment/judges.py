"""The NLI models that judge entailments, and the word knowledge that goes with them."""

from kgplatform.loaders.thesaurus import load_thesaurus
from kgplatform.models.entailment.judge import Judge
from kgplatform.models.entailment.nearness import Embed
from kgplatform.models.entailment.wording import Wording
from kgplatform.models.links.vectors import Vectors
from kgplatform.runtime.context import Context
from kgplatform.runtime.settings import DEFAULT_ENCODER


def judge(context: Context, name: str) -> Judge:
    return Judge(name, context.home.model_cache(), context.progress)


def wording(context: Context) -> Wording:
    return Wording(context.lexicon, load_thesaurus(context.progress))


def embedder(context: Context) -> Embed:
    return Vectors(context.home.model_cache(), DEFAULT_ENCODER, 0, context.progress, context.workers).phrases
