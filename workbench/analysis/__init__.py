"""Responses, to means, fits and effects."""
