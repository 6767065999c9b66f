"""The entry point: picks a command, and turns its failures into messages and exit codes."""

import argparse
import io
import os
import sys
from collections.abc import Sequence
from concurrent.futures import BrokenExecutor
from pathlib import Path

from gemviz.cli.commands import crossval, fit, inspect, plan, predict, render, tcm, validate, window
from gemviz.cli.errors import FAILED, INTERRUPTED, PIPE_CLOSED, CommandError
from gemviz.files.errors import DocumentError, TableError, WriteError
from gemviz.state.figures.options import FigureError
from gemviz.version import __version__

COMMANDS = {
    "fit": fit,
    "predict": predict,
    "inspect": inspect,
    "render": render,
    "plan": plan,
    "validate": validate,
    "crossval": crossval,
    "tcm": tcm,
}


def main(argv: Sequence[str] | None = None) -> int:
    """Run gemviz with these arguments, or with those of the process. Return the exit code."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Names come from the user's file, and the console may lack their letters.
        sys.stdout.reconfigure(errors="backslashreplace")
    if sys.stderr is None:
        # `print` would send the notes to standard output instead, in among the JSON.
        sys.stderr = io.StringIO()
    try:
        status = _run(list(sys.argv[1:] if argv is None else argv))
        print(end="", flush=True)
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:
        _discard_output()
        return PIPE_CLOSED
    except OSError as error:
        _discard_output()
        return _fail(f"{error.strerror or error}.", FAILED)
    return status


def _run(words: list[str]) -> int:
    if words and words[0] in COMMANDS:
        name = words.pop(0)
        command = COMMANDS[name]
        parser = argparse.ArgumentParser(
            f"gemviz {name}", description=command.SUMMARY, allow_abbrev=False
        )
    else:
        command, parser = window, _top_parser()
    command.add_arguments(parser)
    try:
        arguments, extra = parser.parse_known_args(words)
        if extra:
            parser.error(_surplus(extra, arguments.file if command is window else None))
    except SystemExit as stop:
        return int(stop.code or 0)
    try:
        return int(command.run(arguments))
    except CommandError as error:
        return _fail(str(error), error.status)
    except (DocumentError, FigureError, TableError, WriteError) as error:
        return _fail(str(error), FAILED)
    except BrokenExecutor:
        return _fail("A worker process ended unexpectedly.", FAILED)
    except MemoryError:
        return _fail("There is not enough memory.", FAILED)


def _surplus(words: list[str], file: Path | None) -> str:
    """The window takes a mistyped command for its FILE, and would blame the words after it."""
    if file and not file.suffix and not file.exists():
        return f"there is no command '{file}': choose from {', '.join(COMMANDS)}"
    return f"unrecognized arguments: {' '.join(words)}"


def _top_parser() -> argparse.ArgumentParser:
    """Build the window's parser. Subparsers would take its optional FILE for a command."""
    commands = "".join(f"  {name:<10}  {command.SUMMARY}\n" for name, command in COMMANDS.items())
    parser = argparse.ArgumentParser(
        "gemviz",
        usage="gemviz [-h] [--version] [FILE]\n       gemviz COMMAND ...",
        description=window.SUMMARY,
        epilog=f"commands:\n{commands}\nRun 'gemviz COMMAND --help' for a command's options.",
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    parser.add_argument("--version", action="version", version=f"gemviz {__version__}")
    return parser


def _fail(message: str, status: int) -> int:
    print(f"gemviz: {message}", file=sys.stderr)
    return status


def _discard_output() -> None:
    """Keep Python's own flush at exit from failing in the same way again."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
