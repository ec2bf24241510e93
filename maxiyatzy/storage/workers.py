"""The writer and backup threads. Writes take priority over queries and backups."""

import sqlite3
import threading
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from typing import Any

from maxiyatzy.entities.notices import StorageError

_PROGRESS_HANDLER_INTERVAL = 20_000  # SQLite virtual machine instructions, about 1 ms


class PreemptedError(Exception):
    """Raised when a low-priority job is aborted for a pending write. The job has had no effect."""


class StorageWorkers:
    """Runs writes in order on one executor, with reads between writes, and backups on a second executor."""

    def __init__(self, executor: Executor | None = None) -> None:
        """Create two threads, or run everything on `executor`, which must execute its jobs serially."""
        self._write_executor = executor or ThreadPoolExecutor(1, "saves")
        self._backup_executor = executor or ThreadPoolExecutor(1, "backups")
        self._jobs: deque[Future[Any]] = deque()
        self._pending_writes: deque[None] = deque()  # used as a thread-safe counter

    @property
    def is_busy(self) -> bool:
        while self._jobs and self._jobs[0].done():
            self._jobs.popleft().result()  # re-raises any unexpected exception of the job
        return bool(self._jobs)

    def submit_write(self, task: Callable[[], object]) -> None:
        def run_job() -> None:
            self._pending_writes.pop()
            task()

        self._pending_writes.append(None)
        self._jobs.append(self._write_executor.submit(run_job))

    def submit_read(self, task: Callable[[], object]) -> None:
        """Run `task` on the writer thread once no write is pending.

        A new write preempts and requeues it, so it may be started several times.
        """

        def run_job() -> None:
            try:
                if self._pending_writes:
                    raise PreemptedError
                task()
            except PreemptedError:
                self.submit_read(task)

        self._jobs.append(self._write_executor.submit(run_job))

    def submit_background_job(self, task: Callable[[], object]) -> None:
        self._jobs.append(self._backup_executor.submit(task))

    @contextmanager
    def allow_preemption(self, connection: sqlite3.Connection) -> Iterator[None]:
        """Abort the statements on `connection` with `PreemptedError` as soon as a write is submitted."""
        preemption_event = threading.Event()

        def should_abort() -> bool:
            if self._pending_writes:
                preemption_event.set()
            return preemption_event.is_set()

        connection.set_progress_handler(should_abort, _PROGRESS_HANDLER_INTERVAL)
        try:
            yield
        except (sqlite3.Error, StorageError):
            if preemption_event.is_set():
                raise PreemptedError from None
            raise

    def wait_until_idle(self) -> None:
        while self._jobs:
            self._jobs.popleft().result()

    def shutdown_executors(self) -> None:
        """Wait for all jobs, including those that other jobs queue, then shut down both executors."""
        while self._jobs:
            wait([self._jobs.popleft()])
        self._write_executor.shutdown()
        self._backup_executor.shutdown()
