"""One file a model, behind the protocol in `protocol.py`."""

from workbench.models.cnn import CNNModel, SimpleCNNModel
from workbench.models.cobweb import Cobweb3Model, Cobweb4VModel, CobwebModel
from workbench.models.convolutional import ConvolutionalModel, PooledModel
from workbench.models.nearest import NearestModel
from workbench.models.protocol import Model

MODELS: dict[str, type[Model]] = {
    "cobweb": CobwebModel,
    "cobweb3": Cobweb3Model,
    "cobweb4v": Cobweb4VModel,
    "convolutional": ConvolutionalModel,
    "pooled_convolutional": PooledModel,
    "nearest": NearestModel,
    "cnn_simple": SimpleCNNModel,
    "cnn": CNNModel,
}
