"""Tercet turns raw hospital tables into risk models that a clinician has shaped and can read."""
