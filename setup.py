"""The package's metadata is in pyproject.toml. This adds what that file cannot say: the man pages."""

from setuptools import setup

setup(data_files=[("share/man/man1", ["man/jtsimp.1", "man/jtsimp-lab.1"])])
