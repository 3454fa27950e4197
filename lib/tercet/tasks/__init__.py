"""When to predict, for whom, and the outcome."""
