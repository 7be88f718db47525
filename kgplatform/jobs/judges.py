"""The NLI models that judge entailments, and the word knowledge that goes with them."""

from kgplatform.core.settings import DEFAULT_ENCODER
from kgplatform.jobs.context import Context
from kgplatform.loaders.thesaurus import load_thesaurus
from kgplatform.models.entailment.nli import Judge
from kgplatform.models.entailment.rescoring import Reader
from kgplatform.models.entailment.scorer import Embed
from kgplatform.models.entailment.wording import Wording
from kgplatform.models.links.vectors import Vectors


def judge(context: Context, name: str) -> Judge:
    return Judge(name, context.home.model_cache(), context.progress)


def wording(context: Context) -> Wording:
    return Wording(context.lexicon, load_thesaurus(context.progress))


def embedder(context: Context) -> Embed:
    return Vectors(context.home.model_cache(), DEFAULT_ENCODER, 0, context.progress, context.workers).phrases


def reader(context: Context, name: str) -> Reader:
    return Reader(judge(context, name), wording(context))
