"""Entailment between typed relations."""
