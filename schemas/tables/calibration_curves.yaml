description: Predicted against observed risk, in up to ten groups of test rows that part at operating points.
columns:
  model: {type: string, required: true, comment: The model.}
  predicted: {type: double, required: true, comment: The group's mean risk.}
  observed: {type: double, required: true, comment: Its share with outcome 1.}
  stays: {type: long, required: true, comment: Its rows.}
  observed_low: {type: double, comment: "Of the share's 95% interval, which allows for many rows a patient."}
  observed_high: {type: double, comment: As observed_low.}
