description: Each model's risk for each test row.
columns:
  model: {type: string, required: true, comment: "default, additive, xgboost or logistic."}
  stay_id: {type: string, comment: As in task_rows.}
  patient_id: {type: string, required: true, comment: The patient.}
  outcome: {type: int, required: true, comment: 1 or 0.}
  probability: {type: double, required: true, comment: The predicted chance of outcome 1.}
  time: {type: timestamp, comment: "The prediction's time; null for a row of a ready table."}
