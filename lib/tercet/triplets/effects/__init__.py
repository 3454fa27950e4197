"""Effects: how far an event moves a concept, beyond what earlier values and other events predict."""
