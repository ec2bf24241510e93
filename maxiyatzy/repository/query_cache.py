"""Non-blocking access to query results for pages."""

from collections.abc import Callable
from concurrent.futures import Future
from typing import Any, TypeVar

from maxiyatzy.repository.game_repository import GameRepository
from maxiyatzy.storage.queries import Query

T = TypeVar("T")
ArgumentT = TypeVar("ArgumentT")


class ResultPendingError(Exception):
    """Raised while a result is pending. Retry when `QueryCache.has_updates` is true."""


class QueryCache:
    """Caches one page's storage queries and solver tasks. Queries are resubmitted after each commit."""

    def __init__(self, repository: GameRepository, never_expires: bool = False) -> None:
        self._repository = repository
        self._never_expires = never_expires
        self._query_futures: dict[Query[Any], Future[Any]] = {}
        self._stale_futures: dict[Query[Any], Future[Any]] = {}  # served until the fresh result arrives
        self._task_futures: dict[tuple[object, object], Future[Any]] = {}
        self._pending_futures: list[Future[Any]] = []
        self._last_commit_count = repository.save_service.commit_count

    @property
    def has_updates(self) -> bool:
        """Whether a pending result has arrived or the cached results are stale."""
        return self._is_stale or any(future.done() for future in self._pending_futures)

    def begin_query_pass(self) -> None:
        """Expire the cached results if a write has been committed. Call it before each pass of queries."""
        self._pending_futures = []
        # Read first, so a concurrent commit is detected later.
        commit_count = self._repository.save_service.commit_count
        if self._is_stale:
            self._stale_futures |= {query: future for query, future in self._query_futures.items() if future.done()}
            self._query_futures = {}
        self._last_commit_count = commit_count

    def get_result(self, query: Query[T]) -> T:
        """Return the result of `query`, submitting it if necessary.

        Raises `ResultPendingError` until a result is available, or `StorageError` if the file can't be read.
        """
        if query not in self._query_futures:
            self._query_futures[query] = self._repository.submit_query(query)
        query_result: T = self._resolve_future(self._query_futures[query], self._stale_futures.get(query))
        return query_result

    def submit_task(self, submit_function: Callable[[ArgumentT], Future[T]], task_argument: ArgumentT) -> Future[T]:
        """Return the future of `submit_function(task_argument)`, cached after the first call."""
        if (submit_function, task_argument) not in self._task_futures:
            self._task_futures[submit_function, task_argument] = submit_function(task_argument)
        return self._task_futures[submit_function, task_argument]

    def get_task_result(self, submit_function: Callable[[ArgumentT], Future[T]], task_argument: ArgumentT) -> T:
        """Return the result of `submit_function(task_argument)`.

        Raises `ResultPendingError` until the task completes.
        """
        return self._resolve_future(self.submit_task(submit_function, task_argument), None)

    def _resolve_future(self, future: Future[T], stale_future: Future[T] | None) -> T:
        if future.done():
            return future.result()
        self._pending_futures.append(future)
        if stale_future is None:
            raise ResultPendingError
        return stale_future.result()

    @property
    def _is_stale(self) -> bool:
        return (
            bool(self._query_futures)
            and not self._never_expires
            and self._last_commit_count != self._repository.save_service.commit_count
        )
