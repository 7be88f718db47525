"""Records and arrays in, scores out. No database, no printing."""
