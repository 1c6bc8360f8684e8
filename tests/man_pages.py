"""Writes the man pages from the commands' own help: `make man`."""

import re

import click
from click_man.core import generate_man_page

from jtsimp import __version__
from jtsimp.cli import jtsimp
from jtsimp.lab.cli import lab
from tests.examples import ROOT


def _page(context):
    return re.sub(r'^(\.TH "[^"]*" "1") "[^"]*"', r'\1 ""', generate_man_page(context, version=__version__))


def pages():
    group = click.Context(lab, info_name="jtsimp-lab")
    text = _page(group).partition(".SH COMMANDS")[0]
    for name, command in lab.commands.items():
        body = _page(click.Context(command, info_name=name, parent=group)).partition(".SH DESCRIPTION\n")[2]
        text += f".SH {name.upper()}\n" + body.replace(".SH OPTIONS\n", "")
    return {"jtsimp.1": _page(click.Context(jtsimp, info_name="jtsimp")), "jtsimp-lab.1": text}


if __name__ == "__main__":
    for name, text in pages().items():
        (ROOT / "man" / name).write_text(text, "utf-8")
