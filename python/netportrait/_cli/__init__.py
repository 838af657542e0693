"""The command line. NumPy is loaded only once the arguments are known to be good."""

import os
import sys
from collections.abc import Sequence

from netportrait._cli.parser import parser_for
from netportrait._errors import Part, parts_of

# What a shell reports for a program that SIGINT or SIGPIPE ended.
INTERRUPTED, CLOSED_PIPE = 130, 141

# The options that are not spelled as their keywords are.
_FLAGS: dict[tuple[str, object], str] = {
    ("directed", False): "--undirected",
    ("directed", None): "--directed or --undirected",
    ("weight", True): "--weighted",
    ("weight", False): "--unweighted",
    ("rng", None): "--seed",
}


def main(arguments: Sequence[str] | None = None) -> int:
    """Runs one command, and returns the exit status."""
    try:
        options = parser_for(sys.argv[1:] if arguments is None else arguments).parse_args(arguments)
        from netportrait._cli.run import run

        run(options)
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:
        # Python would try to flush the rest at exit, and complain.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return CLOSED_PIPE
    except Exception as error:
        print(f"netportrait: error: {_one_line(error)}", file=sys.stderr)
        return 1
    return 0


def _one_line(error: Exception) -> str:
    if isinstance(error, OSError) and error.filename is not None:
        return f"{error.filename}: {error.strerror}"
    message = "".join(map(_spelled, parts_of(error)))
    return " ".join(message.splitlines()) or type(error).__name__


def _spelled(part: Part) -> str:
    """A part of a message as a shell takes it: the hint `bins=5` is `--bins 5`."""
    from shlex import quote

    if not isinstance(part, tuple):
        return part if isinstance(part, str) else f"network {part}"
    option, value = part[0], part[-1] if len(part) == 2 else None
    name = option.replace("_", "-")
    if value is None or isinstance(value, bool):
        return _FLAGS.get((option, value), f"--no-{name}" if value is False else f"--{name}")
    is_plain_text = isinstance(value, str) and not {*value} & {*'"$`!\\'}
    return f'--{name} "{value}"' if is_plain_text else f"--{name} {quote(str(value))}"
