"""A batch of whole patients, and what was known of them at any time."""
