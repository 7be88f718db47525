"""Records, ids, names, the relation form, errors and settings, shared by every other layer."""
