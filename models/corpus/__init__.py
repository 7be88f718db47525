"""Open-domain triple extraction by rules over a dependency parse."""
