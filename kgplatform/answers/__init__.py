"""Questions and their answers, and predicted links."""
