description: The training patients' risk for each count of the checklist's conditions met.
columns:
  conditions_met: {type: int, required: true, comment: From 0 to the number of conditions.}
  rows: {type: long, required: true, comment: Training patients who meet exactly so many.}
  cases: {type: long, required: true, comment: Those of them with the outcome.}
  observed_risk: {type: double, comment: "Cases over rows; null with no rows."}
  risk: {type: double, required: true, comment: "Smoothed by logistic regression on the count. Predictions give this."}
