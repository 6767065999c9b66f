"""The entry point: picks a command, and turns its failures into messages and exit codes."""

import argparse
import errno
import importlib
import io
import os
import sys
from collections.abc import Sequence
from pathlib import Path

from gemviz.errors import UsageError, UserError
from gemviz.version import __version__

FAILED = 1
MISUSED = 2
# What shells report for a process that SIGINT or SIGPIPE ended.
INTERRUPTED = 130
PIPE_CLOSED = 141

ABOUT_WINDOW = "Open a window that shows the Guaranteed Error Machine (GEM) at work."
# Each is a module of this package, imported only when it is run, which keeps --help quick.
COMMANDS = {
    "fit": "Fit a table, print the guarantee, and write a model or a report.",
    "predict": "Give each row of a new table a class, or unknown, by a model or a fresh fit.",
    "inspect": "Tell how a table is read: its rows, features, label and classes.",
    "render": "Draw a plot as PNG, SVG or PDF, an animation as GIF, or a page as HTML.",
    "plan": "Print the largest k that meets a goal for the error.",
    "validate": "Fit many samples, and compare their errors with the Beta law.",
    "crossval": "Cross-validate on all of a table's features, in ten folds.",
    "tcm": "Predict each row of a table from the rows before it, at a chosen error rate.",
}


def main(argv: Sequence[str] | None = None) -> int:
    """Run gemviz with these arguments, or with those of the process. Return the exit code."""
    if isinstance(getattr(sys.stdout, "buffer", None), io.RawIOBase):
        # Unbuffered, Python ignores a write that a full disk cuts short.
        descriptor = sys.stdout.fileno()
        encoding = sys.stdout.encoding
        sys.stdout = open(descriptor, "w", 1, encoding, closefd=False)  # noqa: SIM115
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
        # Windows calls writing to a closed pipe an invalid argument. A bad path would be named.
        if sys.platform == "win32" and error.errno == errno.EINVAL and error.filename is None:
            return PIPE_CLOSED
        return _fail(f"{error.strerror or error}.", FAILED)
    return status


def _run(words: list[str]) -> int:
    """Parse the arguments, run their command or else the window, and return the exit code."""
    if words and words[0] in COMMANDS:
        name = words.pop(0)
        parser = argparse.ArgumentParser(
            f"gemviz {name}", description=COMMANDS[name], allow_abbrev=False
        )
    else:
        name = "window"
        parser = _top_parser()
    command = importlib.import_module(f"gemviz.cli.{name}")
    command.add_arguments(parser)
    try:
        arguments, extra = parser.parse_known_args(words)
        if extra:
            parser.error(
                _extra_arguments_message(extra, arguments.file if name == "window" else None)
            )
    except SystemExit as stop:
        return int(stop.code or 0)
    try:
        _protect_inputs(arguments)
        return int(command.run(arguments))
    except UserError as error:
        return _fail(str(error), MISUSED if isinstance(error, UsageError) else FAILED)
    except MemoryError:
        return _fail("There is not enough memory.", FAILED)


def _protect_inputs(arguments: argparse.Namespace) -> None:
    """Refuse an output that is one of the command's other files, under whatever name."""
    paths = {name: path for name, path in vars(arguments).items() if isinstance(path, Path)}
    for output in filter(None, (paths.pop("output", None), paths.pop("report", None))):
        for path in paths.values():
            if output.is_file() and path.is_file() and output.samefile(path):
                raise UsageError(f"The output would replace {path}. Choose another name.")


def _extra_arguments_message(words: list[str], file: Path | None) -> str:
    """Explain arguments that are left over.

    The window's parser takes a mistyped command for its FILE, and would blame the words after it.
    """
    if file and not file.suffix and not file.exists():
        return f"there is no command '{file}': choose from {', '.join(COMMANDS)}"
    return f"unrecognized arguments: {' '.join(words)}"


def _top_parser() -> argparse.ArgumentParser:
    """Build the window's parser. Subparsers would take its optional FILE for a command."""
    commands = "".join(f"  {name:<10}  {summary}\n" for name, summary in COMMANDS.items())
    parser = argparse.ArgumentParser(
        "gemviz",
        usage="gemviz [-h] [--version] [FILE]\n       gemviz COMMAND ...",
        description=ABOUT_WINDOW,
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
