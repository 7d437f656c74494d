"""Good classification tests (Naidenova): the most general rules that have no exception."""
