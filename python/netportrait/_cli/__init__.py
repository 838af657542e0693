"""The command line. NumPy is loaded only once the arguments are known to be good."""

import os
import re
import sys
from collections.abc import Sequence

from netportrait._cli.parser import FLAGS, parser_for

# What a shell reports for a program that SIGINT or SIGPIPE ended.
INTERRUPTED, CLOSED_PIPE = 130, 141


def main(arguments: Sequence[str] | None = None) -> int:
    """Runs one command, and returns the exit status."""
    try:
        options = parser_for(sys.argv[1:] if arguments is None else arguments).parse_args(arguments)
        from netportrait._cli import commands

        commands.run(options)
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
    """The message, with Python's keywords spelled as options: `bins=5` becomes `--bins 5`."""
    if isinstance(error, OSError) and error.filename is not None:
        return f"{error.filename}: {error.strerror}"

    def as_option(match: re.Match[str]) -> str:
        if match[0] in FLAGS:
            return FLAGS[match[0]]
        option = FLAGS.get(match[1]) or "--" + match[1].replace("_", "-")
        return f"{option} {match[2]}" if match[2] else option

    keyword = r'(?<!\S)([a-z_]+)=(True|False|"[^"]*"|\d+|(?=[\s,;.]|$))'
    message = " ".join(str(error).splitlines()) or type(error).__name__
    return re.sub(keyword, as_option, message)
