"""A long job is a list of independent pieces. They run on threads or on Dask, and finished ones are kept.

A piece is a `partial` of a module's function that depends on its arguments alone and returns plain data. Every
result passes through JSON, so it is the same whether it comes from a thread, a cluster or the disk.
"""

import json
import logging
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, CancelledError, Future, ThreadPoolExecutor, wait
from contextlib import closing, contextmanager, nullcontext
from contextvars import ContextVar
from dataclasses import dataclass
from functools import partial
from importlib.util import find_spec
from itertools import islice
from pathlib import Path
from threading import Event
from typing import Any

lazy import distributed

from workbench.design.design import Design
from workbench.errors import InputError
from workbench.models.lineup import Lineup
from workbench.models.plugins import FILES
from workbench.simulate import keys
from workbench.simulate.executor import chunks, simulate, threads
from workbench.simulate.responses import Responses
from workbench.simulate.session import Session
from workbench.storage import write_whole

FORMAT = 1
LOCAL = "local"  # a process on each core, for work that threads would spend waiting for the interpreter
MOST_SUBMITTED = 2000  # to a cluster at a time
CONNECTING = 10  # seconds
HEARTBEAT = 0.2  # seconds between reports of progress, in which the caller can stop the job by raising

type Piece = partial[Any]
type Progress = Callable[[int, int], None]  # done, and in all
type Submit = Callable[[Piece], Future[str]]

# What a piece on a thread has from its job. On a cluster it has one thread, and Dask does the stopping.
_stop: ContextVar[Event | None] = ContextVar("stop", default=None)
_share: ContextVar[int] = ContextVar("threads", default=1)


@dataclass(frozen=True)
class Workers:
    jobs: int | None = None
    client: Any = None  # of Dask
    folder: Path | None = None  # for finished pieces
    progress: Progress | None = None

    def finish(self, pieces: Sequence[Piece]) -> list[Any]:
        """Each piece's result, in order."""
        files = [self.folder / f"{keys.key(piece)}.json" for piece in pieces] if self.folder else []
        done = {place: kept for place, file in enumerate(files) if (kept := _kept(file))}
        if done:
            logging.getLogger(__name__).warning(
                "Going on from %d of %d finished pieces.", len(done), len(pieces)
            )
        waiting = iter([place for place in range(len(pieces)) if place not in done])
        running: dict[Future[str], int] = {}
        with self._pool(len(pieces) - len(done)) as (submit, room):
            while len(done) < len(pieces):
                running |= {submit(pieces[place]): place for place in islice(waiting, room - len(running))}
                for future in wait(running, HEARTBEAT, FIRST_COMPLETED).done:
                    place, text = running.pop(future), future.result()
                    if files:
                        write_whole(files[place], text.encode(), force=True)
                    done[place] = json.loads(text)
                if self.progress:
                    self.progress(len(done), len(pieces))
        return [done[place]["result"] for place in range(len(pieces))]

    @contextmanager
    def _pool(self, count: int) -> Iterator[tuple[Submit, int]]:
        """How to start a piece, and how many to have started at a time."""
        jobs, stop = threads(self.jobs), Event()
        if self.client is not None:
            remote, files = self.client.get_executor(pure=False), list(FILES.values())
            try:
                yield (
                    lambda piece: remote.submit(partial(_on_worker, files, piece, keys.code())),
                    MOST_SUBMITTED,
                )
            finally:
                remote.shutdown(wait=False)
            return
        lanes = max(1, min(jobs, count))
        pool = ThreadPoolExecutor(lanes)
        try:
            yield lambda piece: pool.submit(_on_thread, piece, stop, jobs // lanes), 2 * lanes
        finally:
            stop.set()
            pool.shutdown(wait=False, cancel_futures=True)


def check_stop() -> None:
    """For a piece to call now and then."""
    if (stop := _stop.get()) and stop.is_set():
        raise CancelledError


def simulated[T](design: Design, models: Lineup, reduce: Callable[[Responses], T]) -> Iterator[T]:
    """`simulate` inside a piece, on its share of the threads."""
    if _share.get() == 1:
        for chunk in chunks(design, models):
            yield reduce(Session(design, *chunk).run(_stop.get()))
        return
    with closing(simulate(design, chunks(design, models), reduce, _share.get())) as stream:
        for reduced in stream:
            check_stop()
            yield reduced


def _on_thread(piece: Piece, stop: Event, share: int) -> str:
    with _stop.set(stop), _share.set(share):
        return _text(piece)


def _on_worker(plugins: object, piece: Piece, code: str) -> str:
    """The plug-ins come first, so that their classes exist by the time that the piece arrives."""
    if code != keys.code():
        raise InputError(
            "a worker of the cluster has another version of the workbench, of Python or of a library; "
            "start the workers from this environment"
        )
    return _text(piece)


def _text(piece: Piece) -> str:
    return json.dumps({"format": FORMAT, "result": piece()}, default=lambda array: array.tolist())


def _kept(file: Path) -> dict[str, Any] | None:
    """A piece that is missing or damaged is done again."""
    try:
        kept = json.loads(file.read_text())
    except OSError, ValueError:
        return None
    return kept if isinstance(kept, dict) and kept.get("format") == FORMAT and "result" in kept else None


def connected(cluster: Any, jobs: int | None) -> Any:
    """A context with a Dask client, or None for threads. It closes only what it opens."""
    if cluster is None or hasattr(cluster, "get_executor"):
        return nullcontext(cluster)
    if not isinstance(cluster, str) or not cluster:
        raise InputError(
            "cluster must be a scheduler's address, such as tcp://HOST:8786, 'local', or a Dask client"
        )
    if not find_spec("distributed"):
        raise InputError(
            "a cluster needs the extra 'dask': pip install -e '.[dask]' in the workbench's folder"
        )
    if cluster == LOCAL:
        return distributed.Client(
            n_workers=threads(jobs),
            threads_per_worker=1,
            host="127.0.0.1",
            dashboard_address=None,
            scheduler_kwargs={"dashboard_address": "127.0.0.1:0"},
            set_as_default=False,
        )
    try:
        return distributed.Client(cluster, timeout=CONNECTING, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"no Dask scheduler answers at {cluster}: {error}") from None
