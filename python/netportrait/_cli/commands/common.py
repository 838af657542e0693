"""What the commands share."""

from argparse import Namespace
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from netportrait._cli import output
from netportrait._cli.inputs import given
from netportrait._cli.output import Result

# A result, and how to draw it, given the module `plot` and the axes.
type Outcome = tuple[Result, Callable[[Any, Any], object] | None]

# The options of whatever makes and compares portraits.
PORTRAITS = ("measure", "resolution", "bins", "rtol", "memory", "sources", "rng")


@contextmanager
def keywords_of(options: Namespace, *names: str) -> Iterator[dict[str, Any]]:
    """The keywords that say where work runs, and the options with these names."""
    with ExitStack() as stack:
        keywords = given(options, "threads", *names)
        if address := getattr(options, "scheduler", None):
            keywords["executor"] = stack.enter_context(_client(address))
        yield keywords | {"progress": stack.enter_context(output.progress(options))}


def _client(address: str) -> Any:
    try:
        from distributed import Client
        from distributed.comm.addressing import get_address_host_port
    except ImportError:
        raise ImportError("--scheduler needs Dask: pip install 'netportrait[dask]'") from None
    # A client that is given a malformed address hangs when Python exits.
    try:
        get_address_host_port(address)
    except ValueError as error:
        raise ValueError(f"--scheduler takes an address like tcp://host:8786: {error}") from None
    connect: Any = Client
    return connect(address, set_as_default=False)
