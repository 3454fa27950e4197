"""Checklists: k-of-n patterns that are found in data and edited by a clinician."""
