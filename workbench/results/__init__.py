"""Results in memory and in a folder."""
