"""One module a job: each reads from the store, calls a model and writes the result back."""
