"""The `kgp` command, with every subject's commands."""

import os
import sys
from importlib import import_module
from pkgutil import walk_packages

from kgplatform import cli
from kgplatform.cli.groups import kgp as kgp
from kgplatform.runtime.startup import as_short_program

for _module in walk_packages(cli.__path__, f"{cli.__name__}."):
    if _module.name != "kgplatform.cli.pages":  # which loads matplotlib
        import_module(_module.name)


def main() -> None:
    os.environ.setdefault("HF_HUB_VERBOSITY", "error")
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    with as_short_program():
        kgp()
