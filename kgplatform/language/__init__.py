"""Names, the relation form and the lexicon: pure functions on words."""
