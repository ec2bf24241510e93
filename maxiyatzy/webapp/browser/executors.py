"""Executors for Pyodide, which has no threads: storage runs inline, and the solver in a second interpreter."""

import pickle
from collections import deque
from collections.abc import Callable, Iterable
from concurrent.futures import Executor, Future
from dataclasses import dataclass
from typing import Any, TypeVar

from maxiyatzy.coaching.solver_worker import SolverWorker
from maxiyatzy.common.assets import SOLVER_MODELS_DIRECTORY
from maxiyatzy.solver import model_selection

T = TypeVar("T")
_worker = SolverWorker(SOLVER_MODELS_DIRECTORY)


class InlineExecutor(Executor):
    """An executor that runs each function synchronously inside `submit`."""

    def submit(self, function: Callable[..., T], /, *arguments: Any, **_: Any) -> Future[T]:
        future: Future[T] = Future()
        future.set_result(function(*arguments))
        return future


@dataclass(frozen=True)
class CoachRequest:
    """A pickled call for `execute_request` in the coach worker, which must first load `model_file_name`."""

    model_file_name: str
    payload: bytes


class RemoteCoachExecutor(Executor):
    """Queues calls of solver worker methods for the coach's interpreter. Responses arrive in request order."""

    def __init__(self) -> None:
        self._requests: deque[CoachRequest] = deque()
        self._pending_futures: deque[Future[Any]] = deque()

    def submit(self, method: Callable[..., T], /, *arguments: Any, **_: Any) -> Future[T]:
        model_path = model_selection.get_model_path(
            model_selection.find_source_ruleset(arguments[0]), SOLVER_MODELS_DIRECTORY
        )
        self._requests.append(CoachRequest(model_path.name, pickle.dumps((method.__name__, arguments))))
        self._pending_futures.append(Future())
        return self._pending_futures[-1]

    def pop_request(self) -> CoachRequest | None:
        return self._requests.popleft() if self._requests else None

    def receive_response(self, payload: Iterable[int]) -> None:
        self._pending_futures.popleft().set_result(pickle.loads(bytes(payload)))


def execute_request(payload: Iterable[int]) -> bytes:
    """Run the solver method call pickled in `payload`, and return the pickled result.

    Both ends are workers of the same build, so no untrusted data is unpickled.
    """
    method_name, arguments = pickle.loads(bytes(payload))
    return pickle.dumps(getattr(_worker, method_name)(*arguments))
