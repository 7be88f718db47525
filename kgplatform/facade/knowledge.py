"""Lexical knowledge, and NLI with it."""

from kgplatform.facade.project import Project


class Knowledge(Project):
    pass
