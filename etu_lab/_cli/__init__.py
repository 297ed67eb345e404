"""The `etu-lab` command. Nothing slow is imported until the options are known."""

import io
import os
import pkgutil
import signal
import sys
from pathlib import Path
from types import FrameType
from typing import Any

from etu_lab._cli.options import parser


def main(arguments: list[str] | None = None) -> None:
    """Run the command line, and turn an expected failure into one line and exit status 1."""
    if arguments is None:
        signal.signal(signal.SIGINT, _interrupt)
    if isinstance(sys.stdout, io.TextIOWrapper):  # a console may lack the letters of a name
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        try:
            _run(sys.argv[1:] if arguments is None else arguments)
        finally:
            print(end="", flush=True)  # so that a failure to write shows here, and not at exit
    except (ValueError, OSError) as error:
        if arguments is None and isinstance(error, OSError):
            # Whatever is half written would fail again, noisily, as Python shuts down.
            os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
            sys.unraisablehook = lambda _: None
        sys.exit(141 if isinstance(error, BrokenPipeError) else f"etu-lab: {error}")
    except KeyboardInterrupt:
        sys.exit(130)


def _interrupt(number: int, frame: FrameType | None) -> None:
    """Stop at once during an import, where a library may turn Ctrl-C into an error of its own."""
    while frame:
        if frame.f_code.co_name == "_find_and_load":
            os._exit(130)
        frame = frame.f_back
    raise KeyboardInterrupt


def _run(arguments: list[str]) -> None:
    ours = "-h", "--help", "--version"
    names_a_command = arguments and (arguments[0] in ours or not arguments[0].startswith("-"))
    if not names_a_command:
        arguments = ["open", *arguments]
    passed_on = {}
    if arguments[0] == "open" and not {"-h", "--help"} & set(arguments):
        # Everything from the first flag on is JupyterLab's, values such as `--port 9000` included.
        first = next(
            (i for i, word in enumerate(arguments) if word.startswith("-")), len(arguments)
        )
        passed_on = {"flags": arguments[first:]}
        arguments = arguments[:first]
    given = {name: _expanded(value) for name, value in vars(parser().parse_args(arguments)).items()}
    command = pkgutil.resolve_name(given.pop("run"))
    result = command(**given, **passed_on)
    if isinstance(result, str):
        print(result)


def _expanded(value: Any) -> Any:
    """Expand ~ in every path. An unknown user, or a loop of links, gives a RuntimeError."""
    if isinstance(value, list):
        return list(map(_expanded, value))
    if not isinstance(value, Path):
        return value
    try:
        value.expanduser().resolve()
    except RuntimeError as error:
        raise ValueError(f"The path {value} leads nowhere: {error}") from None
    return value.expanduser()
