"""Work on a background thread, so that a long run shows progress, can be stopped, and outlasts a click."""

import time
from collections.abc import Callable, Hashable
from concurrent.futures import CancelledError, Future, wait
from threading import Lock, Thread
from typing import Any

import streamlit as st

from workbench.simulate.pieces import Progress
from workbench.views import address

PATIENCE = 1.0  # seconds before progress is shown
PARTICIPANTS = "Simulated {:,} of {:,} participants"
MOST_KEPT = 12  # finished results, shared by all tabs

_finished: dict[Hashable, Any] = {}
_lock = Lock()


class Job:
    def __init__(self, key: Hashable, work: Callable[[Progress], Any]) -> None:
        self.key, self.stopped, self.done, self.total = key, False, 0, 0
        self.future: Future[Any] = Future()
        self.started = time.monotonic()
        Thread(target=self._run, args=[work], daemon=True).start()

    def _advance(self, done: int, total: int) -> None:
        if self.stopped:
            raise CancelledError
        self.done, self.total = done, total

    def _run(self, work: Callable[[Progress], Any]) -> None:
        try:
            result = work(self._advance)
        except BaseException as error:  # noqa: BLE001 - it is raised again on the page's thread
            self.future.set_exception(error)
            return
        with _lock:
            _finished[self.key] = result
            while len(_finished) > MOST_KEPT:
                del _finished[next(iter(_finished))]
        self.future.set_result(result)


def stop(slot: str) -> None:
    if job := st.session_state.get("jobs", {}).pop(slot, None):
        job.stopped = True


def result[T](slot: str, key: Hashable, work: Callable[[Progress], T], counting: str = PARTICIPANTS) -> T:
    """Wait for `work`. A tab has one job in each `slot`: a new key stops the last one, and no other tab's."""
    jobs: dict[str, Job] = st.session_state.setdefault("jobs", {})
    if slot in jobs and jobs[slot].key != key:
        stop(slot)
    with _lock:
        if key in _finished:
            _finished[key] = _finished.pop(key)  # the newest now
            known: T = _finished[key]
            return known
    job = jobs[slot] = jobs.get(slot) or Job(key, work)
    if job.stopped:
        st.info("The run was stopped.", icon=":material/stop_circle:")
        st.button("Run again", on_click=jobs.__delitem__, args=[slot])
        address.publish()
        st.stop()
    _watch(job, slot, counting)
    outcome: T = job.future.result()
    return outcome


def _watch(job: Job, slot: str, counting: str) -> None:
    panel = st.empty()
    if wait([job.future], max(0, job.started + PATIENCE - time.monotonic())).done:
        return
    address.publish()
    with panel.container(horizontal=True, vertical_alignment="bottom"):
        bar = st.progress(0)
        st.button(
            "Stop", icon=":material/stop:", key=f"stop {slot}", on_click=lambda: setattr(job, "stopped", True)
        )
    while not wait([job.future], 0.1).done:
        counted = counting.format(job.done, job.total)
        bar.progress(
            job.done / (job.total or 1),
            counted if job.total else "Working. A model's first run also compiles it.",
        )
    panel.empty()
