"""What `progress=` stands for."""

from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager

from netportrait._types import Progress


class Bar:
    """A progress bar on standard error, which is cleared when it closes."""

    def __init__(self) -> None:
        from rich.console import Console
        from rich.progress import Progress as Display

        self._display = Display(console=Console(stderr=True), transient=True)
        self._task = self._display.add_task("netportrait", total=1)
        self._display.start()

    def __call__(self, done: float) -> None:
        self._display.update(self._task, completed=done)

    def close(self) -> None:
        self._display.stop()


@contextmanager
def reporter(progress: Progress) -> Iterator[Callable[[float], object]]:
    """One callback for work that takes several calls into the core."""
    if progress is True:
        with closing(Bar()) as bar:
            yield bar
    elif callable(progress):
        yield progress
    elif progress is None or progress is False:
        yield lambda done: None
    else:
        raise TypeError(
            f"progress must be True, False or a function of the fraction done, not {progress!r}"
        )
