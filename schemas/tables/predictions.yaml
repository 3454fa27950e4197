description: Each model's risk for each test stay.
columns:
  model: {type: string, required: true, comment: "default, additive, xgboost or logistic."}
  stay_id: {type: string, required: true, comment: The stay.}
  patient_id: {type: string, required: true, comment: The patient.}
  outcome: {type: int, required: true, comment: 1 or 0.}
  probability: {type: double, required: true, comment: The predicted chance of outcome 1.}
