import subprocess
import sys

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")

COMMAND = [sys.executable, "-m", "jtsimp"]


@pytest.fixture
def run():
    """Runs the real command."""

    def run(*arguments, stdin=b"", **options):
        stdin = stdin.encode() if isinstance(stdin, str) else stdin
        return subprocess.run(
            [*COMMAND, *map(str, arguments)], input=stdin, capture_output=True, timeout=120, **options
        )

    return run
