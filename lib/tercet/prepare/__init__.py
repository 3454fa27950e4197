"""From raw rows to clean tables, a cohort and timelines."""
