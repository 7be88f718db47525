"""Documents and the triples in them: ingest, extraction and removal."""
