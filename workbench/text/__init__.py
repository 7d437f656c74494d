"""Cobweb on sentence embeddings: a search index, and topics that grow with a stream of documents."""

lazy from workbench.text.encoder import Encoder
lazy from workbench.text.index import Index
lazy from workbench.text.model import TopicModel
lazy from workbench.text.topics import Topics

__all__ = ["Encoder", "Index", "TopicModel", "Topics"]
