"""Competitive learning, and the pattern generators that can bias it before birth."""
