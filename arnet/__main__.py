"""`python -m arnet` is the `arnet` command."""

from arnet.cli import main

if __name__ == "__main__":
    main()
