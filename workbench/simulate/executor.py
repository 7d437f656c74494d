"""Dividing a simulation into chunks of participants, and running them on threads."""

import os
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from threading import Event
from typing import NamedTuple

from workbench.design.conditions import Group
from workbench.design.design import Design
from workbench.errors import InputError
from workbench.models.lineup import Lineup
from workbench.models.protocol import Model
from workbench.simulate.responses import Responses
from workbench.simulate.session import Session

CHUNK_SIZE = 400_000  # participants times trials times attributes and answers
MOST_JOBS = 1024


class Chunk(NamedTuple):
    group: Group
    label: str
    model: Model
    participants: range


def chunks(design: Design, models: Lineup) -> Iterator[Chunk]:
    """In the order of the responses table. They do not depend on the number of workers."""
    everyone = range(1, design.spec.participants + 1)
    for label, model in models.items():
        for group in design.groups:
            width = group.stimuli.width + len(design.columns.answers)
            rows = max(
                len(group.timeline), len(group.stimuli.generation.codes) if group.stimuli.generation else 0
            )
            size = min(1000, max(1, CHUNK_SIZE // (rows * width)))
            for start in range(0, len(everyone), size):
                yield Chunk(group, label, model, everyone[start : start + size])


def threads(jobs: int | None) -> int:
    if jobs is not None and not 1 <= jobs <= MOST_JOBS:
        raise InputError(f"jobs must be from 1 to {MOST_JOBS:,}, not {jobs}")
    return jobs or os.process_cpu_count() or 1


def simulate[T](
    design: Design, work: Iterable[Chunk], reduce: Callable[[Responses], T], jobs: int | None
) -> Generator[T]:
    """Each chunk's responses, reduced on the thread that made them. Only a few chunks exist at a time."""
    return in_parallel(lambda chunk, stop: reduce(Session(design, *chunk).run(stop)), work, jobs)


def in_parallel[T](
    task: Callable[[Chunk, Event], T], work: Iterable[Chunk], jobs: int | None
) -> Generator[T]:
    """In order. The event tells a task that its result is no longer wanted."""
    jobs, stop = threads(jobs), Event()
    pool = ThreadPoolExecutor(jobs)
    try:
        yield from pool.map(lambda chunk: task(chunk, stop), work, buffersize=2 * jobs)
    finally:
        stop.set()
        pool.shutdown(wait=False, cancel_futures=True)
