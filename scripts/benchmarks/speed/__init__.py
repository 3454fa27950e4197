"""The speed and memory benchmark behind `scripts/bench`."""
