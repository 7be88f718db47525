"""Entailment graphs between typed relations, and entailment between two triples."""
