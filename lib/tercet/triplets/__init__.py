"""Bins, lab-event-lab triplets and their rankings."""
