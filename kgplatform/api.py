"""The public Python API. It does all that the `kgp` command does, returns records, and never prints."""

from kgplatform.facade.entailment import Entailment
from kgplatform.facade.exports import Exports
from kgplatform.facade.knowledge import Knowledge
from kgplatform.facade.links import Links
from kgplatform.facade.operations import Operations
from kgplatform.facade.texts import Texts


class Platform(Texts, Links, Entailment, Knowledge, Exports, Operations):
    """One project: its database, models and runs. The database is opened, or started, when it is first needed."""
