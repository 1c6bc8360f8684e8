"""What both commands do when something goes wrong: one line on standard error, and the documented exit status."""

import os
import sys
from typing import NoReturn

import click

from jtsimp.record import JtsimpError

_INTERRUPTED = 130


def run(command: click.Command, name: str) -> NoReturn:
    """Run a command and exit."""
    try:
        status = command.main(prog_name=name, standalone_mode=False, auto_envvar_prefix=name.upper().replace("-", "_"))
        sys.stdout.flush()
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        status = error.exit_code
    except click.ClickException as error:
        status = _complain(name, error.format_message(), error.exit_code)
    except click.Abort:
        status = _INTERRUPTED
    except JtsimpError as error:
        status = _complain(name, str(error), 1)
    except OSError as error:
        status = _complain(name, f"{error.filename}: {error.strerror}" if error.filename else str(error), 1)
    if status:
        # What could not be written must not be tried again, and complained of, as the interpreter exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    sys.exit(status)


def _complain(name: str, message: str, status: int) -> int:
    print(f"{name}: {' '.join(message.split())}", file=sys.stderr)
    return status
