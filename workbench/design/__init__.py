"""Files, then a checked design, then each participant's trials."""
