"""Made-up text, which the demo and the tutorial read."""
