"""One language for cohorts, outcomes, features, scores, conditions and rules."""
