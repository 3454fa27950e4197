"""The paper's four families of model. Each fits all folds and settings of one cell together, sharing what it can."""
