"""Clinical knowledge, read from files that a clinician can edit."""
