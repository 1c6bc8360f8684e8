"""`python -m jtsimp` is the `jtsimp` command."""

from jtsimp.cli import main

if __name__ == "__main__":
    main()
