"""Running tasks on a `concurrent.futures.Executor` or a Dask `Client`."""

import os
import sys
import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from netportrait._types import Executor
from netportrait._work import Work


class Cluster:
    """The two kinds of executor behind one face. Scheduling and retries stay with the executor."""

    def __init__(self, executor: Executor, threads: int | None) -> None:
        from concurrent.futures import ThreadPoolExecutor  # too slow for every start-up

        if not callable(getattr(executor, "submit", None)):
            raise TypeError(
                "executor must be a concurrent.futures.Executor or a Dask Client, "
                f"not {type(executor).__name__}"
            )
        self._executor = executor
        self._is_dask = isinstance(executor, getattr(sys.modules.get("distributed"), "Client", ()))
        if self._is_dask:
            slots = sum(executor.nthreads().values())
        else:
            slots = getattr(executor, "_max_workers", None)
        #: How many tasks run at once.
        self.slots: int = slots or os.cpu_count() or 1
        # Tasks in this process can be stopped, through their progress callback.
        self._stopped = False
        stop = self._raise_if_stopped if isinstance(executor, ThreadPoolExecutor) else None
        #: The `work` for a task. An executor has a slot for each core, so a task gets one thread.
        self.work = Work(1 if threads is None else threads, stop)

    def share[T](self, value: T) -> T:
        """A stand-in for `value` as an argument of tasks. Dask sends it to each worker once."""
        if not self._is_dask:
            return value
        # Scattered data would be lost with its worker; Dask can run a task again.
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")
            return self._submit(_Held(value))  # type: ignore[no-any-return]

    def starmap[T](
        self, function: Callable[..., T], tasks: Iterable[tuple[Any, ...]]
    ) -> Iterator[T]:
        """The results in order. Only a few tasks are drawn ahead, so `tasks` may be a stream."""
        pending: deque[Any] = deque()
        try:
            for arguments in tasks:
                pending.append(self._submit(function, *arguments))
                if len(pending) > 4 * self.slots:
                    yield pending.popleft().result()
            while pending:
                yield pending.popleft().result()
        finally:
            self._stopped = bool(pending)
            for future in pending:
                future.cancel()

    def _raise_if_stopped(self, done: float) -> None:
        if self._stopped:
            from concurrent.futures import CancelledError

            raise CancelledError

    def _submit(self, function: Callable[..., Any], *arguments: Any) -> Any:
        # A pure task would be hashed, arguments and all.
        options = {"pure": False} if self._is_dask else {}
        return self._executor.submit(function, *arguments, **options)


class _Held:
    """A task that returns a value, which Dask would search for futures if it were an argument."""

    def __init__(self, value: object) -> None:
        self.value = value

    def __call__(self) -> object:
        return self.value
