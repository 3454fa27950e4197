"""The stages of each method, and running those that are out of date."""
