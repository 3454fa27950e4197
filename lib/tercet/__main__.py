"""`python -m tercet` is the same as `tercet`."""

from tercet.cli.main import main

main()
