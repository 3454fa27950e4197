"""The study file: every setting, checked before work starts."""
