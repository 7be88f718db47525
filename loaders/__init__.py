"""Users' files and public resources, as records."""
