"""The theory. It knows arrays and tables, not experiments."""
