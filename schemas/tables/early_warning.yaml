description: >-
  For a task on a grid, each model's alerts among the test rows at each operating point. After an alert, a stay
  raises no other for 12 hours.
columns:
  model: {type: string, required: true, comment: The model.}
  threshold: {type: double, required: true, comment: The risk from which a row raises an alert.}
  events: {type: long, required: true, comment: Runs of a stay's rows with outcome 1.}
  caught: {type: long, required: true, comment: Those with an alert on one of their rows.}
  warning_hours: {type: double, comment: "The median time from a caught event's first alert to its last row, plus the task's gap."}
  alerts: {type: long, required: true, comment: Alerts raised.}
  false_alerts: {type: long, required: true, comment: Those on a row with outcome 0.}
  patient_days: {type: double, required: true, comment: The rows times the grid's step.}
