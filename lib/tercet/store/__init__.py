"""Spark, Delta tables and the run manifest."""
