"""The NLI models that judge entailments, and the word knowledge that goes with them."""

from kgplatform.core.errors import DownloadError
from kgplatform.core.settings import CAREFUL_NLI, DEFAULT_ENCODER, DEFAULT_NLI
from kgplatform.jobs.context import Context
from kgplatform.loaders.thesaurus import load_thesaurus
from kgplatform.models.entailment.nli import Judge
from kgplatform.models.entailment.rescoring import Reader
from kgplatform.models.entailment.scorer import Embed
from kgplatform.models.entailment.wording import Wording
from kgplatform.models.links.vectors import Vectors


def judge(context: Context, name: str) -> Judge:
    return Judge(name, context.home.folder("cache"), context.progress)


def careful_judge(context: Context, name: str | None) -> Judge:
    """The named model; or else the larger default, unless it is out of reach where the smaller one is not."""
    found = judge(context, name or CAREFUL_NLI)
    try:
        found.load()
    except DownloadError as error:
        if name:
            raise
        found = judge(context, DEFAULT_NLI)
        found.load()
        context.progress.note(f"{error} Judging with {DEFAULT_NLI}, which is less accurate.")
    return found


def wording(context: Context) -> Wording:
    return Wording(context.lexicon, load_thesaurus(context.progress))


def embedder(context: Context) -> Embed:
    return Vectors(context.home.folder("cache"), DEFAULT_ENCODER, 0, context.progress, context.workers).phrases


def reader(context: Context, name: str) -> Reader:
    return Reader(judge(context, name), wording(context))
