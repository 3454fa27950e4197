"""The clinician's workbench: a local web app that edits the same files as the command line."""
