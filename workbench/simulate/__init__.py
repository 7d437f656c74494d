"""Participants and models, to responses."""
