"""Evolving pattern generators for a competitive network, beside the controls that show what they are worth."""
