"""The kgp command: options and reports, no logic."""
