description: A saved model's risk for each new stay.
partitioned: true
columns:
  stay_id: {type: string, required: true, comment: The stay.}
  patient_id: {type: string, required: true, comment: The patient.}
  probability: {type: double, required: true, comment: The predicted chance of outcome 1.}
  reasons: {type: string, required: true, comment: "What moved this stay's risk most, in words."}
