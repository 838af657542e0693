"""What `progress=` stands for."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from netportrait._types import Progress


@contextmanager
def reporter(progress: Progress) -> Iterator[Callable[[float], object]]:
    """The callback for the fraction done. A bar goes to standard error, and is cleared after."""
    if progress is True:
        from rich.console import Console
        from rich.progress import Progress as Display

        with Display(console=Console(stderr=True), transient=True) as display:
            task = display.add_task("netportrait", total=1)
            yield lambda done: display.update(task, completed=done)
    elif callable(progress):
        yield progress
    elif progress is None or progress is False:
        yield lambda done: None
    else:
        raise TypeError(
            f"progress must be True, False or a function of the fraction done, not {progress!r}"
        )
