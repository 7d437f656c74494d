"""Cobweb's parameters, shared by the estimator and the model."""

from pydantic import Field

from workbench.validation import Strict


class CobwebParameters(Strict):
    alpha: float = Field(
        0.01, ge=1e-12, le=1e6, description="smoothing: the count that every seen value starts with"
    )
    max_nodes: int = Field(
        100, ge=1, le=10**9, description="concepts that the search expands for a prediction"
    )
