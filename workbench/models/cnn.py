"""The two convolutional networks that MacLellan & Thakur (2021) compare with Cobweb."""

import math
from collections import deque
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import ClassVar

import numpy as np
from pydantic import Field
lazy import torch

from workbench.cobweb.images import dimensions
from workbench.cobweb.parameters import MNIST_DEVIATION, MNIST_MEAN
from workbench.cobweb.statistics import MISSING, Instances
from workbench.errors import InputError
from workbench.models.protocol import Answers, ImageModel, Task, Trials

KERNEL, HIDDEN = 3, 128
MOST_WEIGHTS = 10**8


class SimpleCNNModel(ImageModel):
    """A network with one 3 × 3 filter and 128 hidden units, which takes a step of Adam after each image."""

    extra: ClassVar[str] = "torch"
    filters: ClassVar[tuple[int, ...]] = (1,)  # in each layer
    pool: ClassVar[int] = 1

    learning_rate: float = Field(0.001, gt=0, le=10, description="Adam's")
    replay: int = Field(16, ge=1, le=4096, description="the latest images that each step learns from")

    def check(self, task: Task, lessons: int) -> None:
        super().check(task, lessons)
        if min(self.sides(task)) < 1:
            raise InputError(f"images of {dimensions(task.image[:2])} are too small for its layers")
        if math.prod(self.sides(task)) * self.filters[-1] * HIDDEN > MOST_WEIGHTS:
            raise InputError(
                f"images of {dimensions(task.image[:2])} need over {MOST_WEIGHTS:,} weights, which is the limit"
            )

    def sides(self, task: Task) -> list[int]:
        """Of an image after the convolutions and the pooling."""
        return [(side - (KERNEL - 1) * len(self.filters)) // self.pool for side in task.image[:2]]

    def participants(self, task: Task, seeds: Sequence[int]) -> Iterator[Network]:
        return (Network(self, task, seed) for seed in seeds)


class CNNModel(SimpleCNNModel):
    """A network with layers of 32 and 64 filters, max pooling and 128 hidden units, trained as cnn_simple is."""

    filters: ClassVar[tuple[int, ...]] = (32, 64)
    pool: ClassVar[int] = 2


class Network:
    def __init__(self, model: SimpleCNNModel, task: Task, seed: int) -> None:
        torch.set_num_threads(1)  # participants are the unit of parallel work, and sums keep one order
        nn, generator = torch.nn, torch.Generator().manual_seed(seed)

        def layer(kind: type[torch.nn.Module], *sizes: int) -> torch.nn.Module:
            """With PyTorch's usual initial weights, drawn without touching its global generator."""
            made: torch.nn.Module = nn.utils.skip_init(kind, *sizes)  # type: ignore[no-untyped-call]
            weight, bias = made.parameters()
            bound = weight[0].numel() ** -0.5
            for tensor in weight, bias:
                nn.init.uniform_(tensor, -bound, bound, generator)
            return made

        widths, (rows, columns) = (task.image[2], *model.filters), model.sides(task)
        self._layers = nn.Sequential(
            *[*(layer(nn.Conv2d, a, b, KERNEL), nn.ReLU()) for a, b in pairwise(widths)],
            nn.MaxPool2d(model.pool),
            nn.Flatten(),
            layer(nn.Linear, widths[-1] * rows * columns, HIDDEN),
            nn.ReLU(),
            layer(nn.Linear, HIDDEN, task.sizes[-1]),
        )
        self._optimizer = torch.optim.Adam(self._layers.parameters(), model.learning_rate, fused=True)
        self._task, self._recent = task, deque[tuple["torch.Tensor", int]](maxlen=model.replay)

    def run(self, trials: Trials) -> Answers:
        queries, lessons = self._inputs(trials.queries), self._inputs(trials.lessons)
        p = np.empty((len(queries), trials.values))
        for t in range(max(len(queries), len(lessons))):
            if len(queries):
                with torch.no_grad():
                    p[t] = self._layers(queries[t : t + 1])[0].double().softmax(0).numpy()
            if len(lessons) and (label := int(trials.lessons.nominal[t, -1])) != MISSING:
                self._recent.append((lessons[t], label))
                self._step()
        return Answers.of(p)

    def _inputs(self, shown: Instances) -> torch.Tensor:
        standard = (self._task.images(shown) - MNIST_MEAN) / MNIST_DEVIATION
        return torch.from_numpy(standard.astype(np.float32)).permute(0, 3, 1, 2)

    def _step(self) -> None:
        images, labels = zip(*self._recent, strict=True)
        self._optimizer.zero_grad()
        loss = torch.nn.functional.cross_entropy(self._layers(torch.stack(images)), torch.tensor(labels))
        torch.autograd.backward(loss)
        self._optimizer.step()
