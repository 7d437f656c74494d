"""One file a model, behind the protocol in `protocol.py`."""

from workbench.models.cobweb import CobwebModel
from workbench.models.protocol import Model

MODELS: dict[str, type[Model]] = {"cobweb": CobwebModel}
