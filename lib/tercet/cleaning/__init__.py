"""From raw rows to the clean tables of stays, measurements, events and diagnoses."""
