"""Both Convolutional Cobwebs as participants."""

from collections.abc import Iterator, Sequence
from typing import ClassVar

from workbench.cobweb.convolutional import Convolutional
from workbench.cobweb.parameters import ConvolutionalParameters, PooledParameters
from workbench.cobweb.pooled import Pooled
from workbench.cobweb.taxonomy import Taxonomy
from workbench.cobweb.two_trees import TwoTrees
from workbench.models.protocol import Answers, ImageModel, Task, Trials


class ConvolutionalModel(ImageModel, ConvolutionalParameters):
    """Convolutional Cobweb: one tree learns filters, and another the images (MacLellan & Thakur, 2021)."""

    trees: ClassVar[int] = 2

    def check(self, task: Task, lessons: int) -> None:
        super().check(task, lessons)
        Convolutional(self, task.image, task.sizes[-1], 0).check_room(lessons)

    def participants(self, task: Task, seeds: Sequence[int]) -> Iterator[Viewer]:
        return (Viewer(Convolutional(self, task.image, task.sizes[-1], seed), task) for seed in seeds)


class PooledModel(ImageModel, PooledParameters):
    """Convolutional Cobweb with many filters, a soft code and pooling."""

    trees: ClassVar[int] = 2

    def check(self, task: Task, lessons: int) -> None:
        super().check(task, lessons)
        Pooled(self, task.image, task.sizes[-1], 0).check_room(lessons)

    def participants(self, task: Task, seeds: Sequence[int]) -> Iterator[Viewer]:
        return (Viewer(Pooled(self, task.image, task.sizes[-1], seed), task) for seed in seeds)


class Viewer:
    def __init__(self, trees: TwoTrees, task: Task) -> None:
        self.trees, self._task = trees, task

    def run(self, trials: Trials) -> Answers:
        asked, taught = len(trials.queries.nominal) > 0, len(trials.lessons.nominal) > 0
        images = self._task.images(trials.lessons if taught else trials.queries)
        return Answers.of(self.trees.run(images, trials.lessons.nominal[:, -1] if taught else None, asked))

    def taxonomy(self, names: Sequence[object]) -> Taxonomy:
        return self.trees.taxonomy("category", self._task.attributes["category"], names)
