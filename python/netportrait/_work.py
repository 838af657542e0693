"""What `threads=` and `progress=` stand for."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Self

if TYPE_CHECKING:
    from netportrait._types import Progress


class Work:
    """Where the core runs a call, and who hears of it. As a context, it clears any bar after."""

    __slots__ = ("_bar", "report", "threads")
    report: Callable[[float], object] | None

    def __init__(self, threads: int | None = None, progress: Progress = None) -> None:
        self.threads = threads
        self._bar: Any = None
        if progress is None or progress is False:
            self.report = None
        elif progress is True:
            self._bar, self.report = _bar()
        elif callable(progress):
            self.report = progress
        else:
            raise TypeError(
                f"progress must be True, False or a function of the fraction done, not {progress!r}"
            )

    def __enter__(self) -> Self:
        if self._bar:
            self._bar.start()
        return self

    def __exit__(self, kind: object, error: object, traceback: object) -> None:
        if self._bar:
            self._bar.stop()

    def between(self, start: float, end: float) -> Work:
        """The work of a step that takes the whole from `start` to `end`."""
        if (report := self.report) is None:
            return self
        return Work(
            self.threads,
            lambda done: report(min(start + (end - start) * done, end) if done < 1 else end),
        )

    def reached(self, done: float) -> None:
        """Reports on work that the core does not see."""
        if self.report:
            self.report(done)


def _bar() -> tuple[object, Callable[[float], object]]:
    """A bar on standard error, and how to move it."""
    from rich.console import Console
    from rich.progress import Progress as Display

    display = Display(console=Console(stderr=True), transient=True)
    task = display.add_task("netportrait", total=1)
    return display, lambda done: display.update(task, completed=done)
