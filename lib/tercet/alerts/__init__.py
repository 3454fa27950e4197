"""The alerts method: rules that raise alerts, and a model that cuts the false ones."""
