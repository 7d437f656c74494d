"""One file a model, behind the protocol in `protocol.py`."""

from workbench.models.alcove import AlcoveModel
from workbench.models.cnn import CNNModel, SimpleCNNModel
from workbench.models.cobweb import Cobweb3Model, Cobweb4VModel, CobwebModel
from workbench.models.competitive import CompetitiveModel
from workbench.models.context import ContextModel
from workbench.models.convolutional import ConvolutionalModel, PooledModel
from workbench.models.good_tests import GoodTestsModel
from workbench.models.nearest import NearestModel
from workbench.models.protocol import Model
from workbench.models.prototype import PrototypeModel
from workbench.models.rational import RationalModel
from workbench.models.sustain import SustainModel

MODELS: dict[str, type[Model]] = {
    "cobweb": CobwebModel,
    "context": ContextModel,
    "prototype": PrototypeModel,
    "rational": RationalModel,
    "alcove": AlcoveModel,
    "sustain": SustainModel,
    "good_tests": GoodTestsModel,
    "competitive": CompetitiveModel,
    "cobweb3": Cobweb3Model,
    "cobweb4v": Cobweb4VModel,
    "convolutional": ConvolutionalModel,
    "pooled_convolutional": PooledModel,
    "nearest": NearestModel,
    "cnn_simple": SimpleCNNModel,
    "cnn": CNNModel,
}
