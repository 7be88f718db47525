"""Write docs/reference.md from the signatures and docstrings of `Platform`'s methods."""

import inspect
from annotationlib import Format
from itertools import groupby
from pathlib import Path

from kgplatform import Platform
from kgplatform.runtime.reading import READING

HEAD = "# API reference\n\nThe methods of [`Platform`](python.md). `scripts/reference.py` writes this page.\n"


def page():
    methods = [getattr(Platform, name) for name in vars(Platform) if name[0] != "_" and name not in ("home", "close")]
    parts = [HEAD]
    for subject, some in groupby(sorted(methods, key=subject_of), subject_of):
        parts.append(f"## {subject.capitalize()}\n")
        for method in some:
            signature = inspect.signature(method, annotation_format=Format.STRING)
            given = [
                p.replace(annotation=p.empty, kind=max(p.kind, p.POSITIONAL_OR_KEYWORD))
                for p in signature.parameters.values()
            ]
            shown = inspect.Signature([p for p in given if p.name not in ("context", "parent")])
            line = f"{method.__name__}{shown} -> {signature.return_annotation}".replace(repr(READING), "Reading()")
            parts.append(f"### {method.__name__}\n\n`{line}`\n\n{inspect.getdoc(method)}\n")
    return "\n".join(parts)


def subject_of(method):
    name = method.__module__.split(".")[1]
    return {"demo": "build", "store": "operations"}.get(name, name)


if __name__ == "__main__":
    (Path(__file__).parent.parent / "docs" / "reference.md").write_text(page())
