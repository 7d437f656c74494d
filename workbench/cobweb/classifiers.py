"""scikit-learn estimators."""

import math
from abc import abstractmethod
from collections.abc import Hashable, Sequence
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.multiclass import check_classification_targets, unique_labels
from sklearn.utils.validation import check_consistent_length, check_is_fitted, column_or_1d, validate_data

from workbench.cobweb import archive
from workbench.cobweb.convolutional import Convolutional
from workbench.cobweb.estimator import Cobweb
from workbench.cobweb.images import Images, checked_images, dimensions, scaled, straighten
from workbench.cobweb.parameters import ConvolutionalParameters, PooledParameters
from workbench.cobweb.pooled import Pooled
from workbench.cobweb.statistics import Arrays, checked
from workbench.cobweb.taxonomy import Taxonomy
from workbench.cobweb.two_trees import Labels, TwoTrees
from workbench.errors import InputError, listing, unknown
from workbench.validation import validated


class _Incremental(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    classes_: NDArray[Any]

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Learn the samples in their order, in place of anything learned before."""
        for name in [name for name in vars(self) if name.endswith("_")]:
            delattr(self, name)
        return self.partial_fit(X, y)

    def partial_fit(self, X: ArrayLike, y: ArrayLike, classes: ArrayLike | None = None) -> Self:
        """Learn more samples. The first call settles the `classes`, which by default are those of its `y`."""
        first = not hasattr(self, "classes_")
        if y is None:
            raise InputError(f"{type(self).__name__} requires y to be passed, but the target y is None")
        samples, targets = self._samples(X, first), column_or_1d(y, warn=True)
        check_consistent_length(samples, targets)
        if targets.dtype == object and pd.isna(targets).any():
            raise InputError(f"y has no class at position {pd.isna(targets).argmax()}; leave that sample out")
        check_classification_targets(targets)
        known = unique_labels(targets if classes is None else classes) if first else self.classes_
        if len(strangers := np.setdiff1d(targets, known)):
            raise InputError(f"y holds {listing(strangers)}; give all the classes to the first partial_fit")
        self._learn(samples, np.searchsorted(known, targets).astype(np.int32), known, first)
        self.classes_ = known
        return self

    def predict_proba(self, X: ArrayLike) -> NDArray[np.float64]:
        """A column for each of `classes_`. One that has not been learned yet has probability 0."""
        check_is_fitted(self, "classes_")
        return self._probabilities(self._samples(X, False))

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        best = self.predict_proba(X).argmax(axis=1)
        return self.classes_[best]

    def cut(self, k: int) -> NDArray[np.int64]:
        """The cluster of each sample learned, from 0 to k - 1. See `Taxonomy.cut`."""
        return self.taxonomy().cut(k)

    def save(self, file: archive.File, *, force: bool = False) -> None:
        """Write the estimator to a file without pickle. `force` replaces an earlier one."""
        check_is_fitted(self, "classes_")
        header, arrays = self._packed()
        parameters = {
            name: archive.plain(value) if np.ndim(value) else archive.plain([value])[0]
            for name, value in self.get_params().items()
        }
        own = {"parameters": parameters, "classes": archive.plain(self.classes_)}
        archive.save(file, type(self).__name__, header | own, arrays, force)

    @classmethod
    def load(cls, file: archive.File) -> Self:
        """What `save` wrote. It predicts and goes on learning as the saved one would have."""
        with archive.opened(file, cls.__name__) as (header, arrays):
            model = cls(**header["parameters"])
            model.classes_ = np.array(header["classes"])
            model._unpack(header, arrays)
            return model

    @abstractmethod
    def taxonomy(self) -> Taxonomy: ...

    @abstractmethod
    def _samples(self, X: Any, first: bool) -> Any: ...

    @abstractmethod
    def _learn(self, samples: Any, labels: Labels, classes: NDArray[Any], first: bool) -> None: ...

    @abstractmethod
    def _probabilities(self, samples: Any) -> NDArray[np.float64]: ...

    @abstractmethod
    def _packed(self) -> tuple[dict[str, Any], Arrays]: ...

    @abstractmethod
    def _unpack(self, header: dict[str, Any], arrays: Arrays) -> None: ...


class CobwebClassifier(_Incremental):
    """`Cobweb` with the class as one more attribute.

    X is an array of numbers, or a DataFrame with columns of any kind. Values may be missing. `nominal` lists
    the names, or in an array the positions, of columns whose numbers are only codes.
    """

    def __init__(
        self,
        alpha: float = 0.01,
        max_nodes: int = 100,
        prior: float = 0.25,
        nominal: Sequence[Hashable] = (),
        seed: int = 0,
    ) -> None:
        self.alpha, self.max_nodes, self.prior, self.nominal, self.seed = (
            alpha,
            max_nodes,
            prior,
            nominal,
            seed,
        )

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags

    def taxonomy(self) -> Taxonomy:
        check_is_fitted(self, "classes_")
        return self.cobweb_.taxonomy()

    def _samples(self, X: Any, first: bool) -> pd.DataFrame:
        framed = isinstance(X, pd.DataFrame) and X.size > 0
        X = validate_data(
            self, X, reset=first, skip_check_array=framed, dtype=np.float64, ensure_all_finite="allow-nan"
        )
        return pd.DataFrame(X).set_axis(getattr(self, "feature_names_in_", range(X.shape[1])), axis=1)

    def _learn(self, samples: pd.DataFrame, labels: Labels, classes: NDArray[Any], first: bool) -> None:
        if first:
            label = "class"
            while label in samples:
                label += "_"
            self.cobweb_ = Cobweb(**self.get_params(), label=label)
        start = 0 if first else self.cobweb_.learned
        table = samples.assign(**{str(self.cobweb_.settings.label): classes[labels]})
        learn = self.cobweb_.fit if first else self.cobweb_.partial_fit
        learn(table.set_axis(range(start, start + len(table))))

    def _probabilities(self, samples: pd.DataFrame) -> NDArray[np.float64]:
        return np.array(self.cobweb_.infer(samples).reindex(columns=self.classes_, fill_value=0.0))

    def _packed(self) -> tuple[dict[str, Any], Arrays]:
        header, arrays = self.cobweb_.packed()
        names = list(getattr(self, "feature_names_in_", ()))
        return header | {"features": self.n_features_in_, "feature_names": names}, arrays

    def _unpack(self, header: dict[str, Any], arrays: Arrays) -> None:
        self.cobweb_, self.n_features_in_ = Cobweb.unpacked(header, arrays), header["features"]
        if header["feature_names"]:
            self.feature_names_in_ = np.array(header["feature_names"], object)


class ConvolutionalCobweb(_Incremental):
    """Convolutional Cobweb: the `pooled` variant, or with `variant="paper"` MacLellan & Thakur's (2021).

    X is shaped (images, rows, columns), with or without a last axis of channels. A flat row is a square grey
    image unless `image_shape` says otherwise. Integers run from 0 to 255, and floats from 0 to 1.
    A parameter left as None has the variant's default; the paper's has only `filter_size` and `unit`.
    """

    def __init__(
        self,
        variant: str = "pooled",
        straighten: bool = False,
        image_shape: Sequence[int] | None = None,
        filter_size: int | None = None,
        filters: int | None = None,
        filter_images: int | None = None,
        whitening: float | None = None,
        specificity: float | None = None,
        shared_variance: float | None = None,
        label_weight: float | None = None,
        alpha: float | None = None,
        max_nodes: int | None = None,
        unit: float | None = None,
        seed: int = 0,
    ) -> None:
        self.variant, self.straighten, self.image_shape, self.seed = variant, straighten, image_shape, seed
        self.filter_size, self.filters, self.filter_images = filter_size, filters, filter_images
        self.whitening, self.specificity, self.shared_variance = whitening, specificity, shared_variance
        self.label_weight, self.alpha, self.max_nodes, self.unit = label_weight, alpha, max_nodes, unit

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.three_d_array = tags.input_tags.positive_only = True
        return tags

    def taxonomy(self) -> Taxonomy:
        """The classification tree, with each concept's mean image."""
        check_is_fitted(self, "classes_")
        taxonomy = self.trees_.taxonomy("class", self.classes_.tolist(), range(len(self.trees_.leaves)))
        return taxonomy.pictured(scaled(np.concatenate(self.images_)))

    def filter_taxonomy(self) -> Taxonomy:
        """The filter tree, with each concept's mean patch."""
        check_is_fitted(self, "classes_")
        return self.trees_.filter_taxonomy()

    def _new(self, shape: tuple[int, ...], classes: int) -> TwoTrees:
        own = ("variant", "straighten", "image_shape", "seed")
        given = {
            name: value for name, value in self.get_params().items() if name not in own and value is not None
        }
        if self.variant == "pooled":
            return Pooled(validated(PooledParameters, given), shape, classes, self.seed % 2**64)
        if self.variant == "paper":
            return Convolutional(validated(ConvolutionalParameters, given), shape, classes, self.seed % 2**64)
        raise InputError(unknown("variant", self.variant, ["pooled", "paper"]))

    def _samples(self, X: Any, first: bool) -> Images:
        X = X.to_numpy() if isinstance(X, pd.DataFrame) else X
        if isinstance(X, np.ndarray) and X.ndim == 2:
            shape = self.image_shape or (math.isqrt(X.shape[1]),) * 2
            if math.prod(shape) != X.shape[1]:
                raise InputError(
                    f"rows of {X.shape[1]:,} values are not images of {dimensions(shape)}; set image_shape, "
                    "or give a single image as [image]"
                )
            X = X.reshape(-1, *shape)
        images = scaled(checked_images(X))
        if not first and images.shape[1:] != self.trees_.shape:
            raise InputError(
                f"these images are {dimensions(images.shape[1:])}, but those learned are {dimensions(self.trees_.shape)}"
            )
        return straighten(images) if self.straighten else images

    def _learn(self, samples: Images, labels: Labels, classes: NDArray[Any], first: bool) -> None:
        if first:
            self.trees_ = self._new(samples.shape[1:], len(classes))
            self.images_: list[NDArray[np.uint8]] = []  # only for the taxonomy's pictures
        self.trees_.run(samples, labels, answer=False)
        self.images_.append(np.rint(samples * 255).astype(np.uint8))

    def _probabilities(self, samples: Images) -> NDArray[np.float64]:
        return self.trees_.run(samples, None)

    def _packed(self) -> tuple[dict[str, Any], Arrays]:
        return {"shape": self.trees_.shape}, {
            "pictures": np.concatenate(self.images_),
            **self.trees_.packed(),
        }

    def _unpack(self, header: dict[str, Any], arrays: Arrays) -> None:
        self.trees_ = self._new(tuple(header["shape"]), len(self.classes_))
        self.trees_.unpack(arrays)
        like = np.empty((len(self.trees_.leaves), *self.trees_.shape), np.uint8)
        self.images_ = [checked(arrays, "pictures", like)]
