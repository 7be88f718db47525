"""`python -m kgplatform` is `kgp`."""

from kgplatform.cli.main import main

main()
