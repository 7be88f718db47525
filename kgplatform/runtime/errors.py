"""The errors that users see. Each message is one line that names the cause and, where there is one, the remedy."""


class KgpError(Exception):
    """Base of every error that kgplatform raises on purpose."""


class InputError(KgpError):
    """A file, record, setting or question cannot be used."""


class DownloadError(KgpError):
    """A public resource or model could not be fetched or loaded."""


class StoreError(KgpError):
    """The database cannot be reached, is not ours, or refused a statement."""


class NotTrainedError(KgpError):
    """A step needs a model that is missing, or that the corpus is too small to give."""


class KgpWarning(UserWarning):
    """A result is less than the caller may think: input was skipped, or a model is not trained."""


def first_line(error: BaseException) -> str:
    """Another library's message, cut to fit in one of ours."""
    return next(iter(str(error).strip().splitlines()), type(error).__name__)
