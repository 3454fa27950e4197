"""Seeded generators of invented hospital data."""
