"""The models that read passages for a question: the reader, the gate of markers, and the one scorer."""
