"""Trainers, metrics and saved models."""
