"""How good any predictions are: metrics, calibration, subgroups and drift."""
