"""Handing results on: files, databases, a catalog, and the Delta table of daily scores."""
