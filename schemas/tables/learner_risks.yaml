description: What each learner that patterns are compared with gives each test row.
columns:
  model: {type: string, required: true, comment: The learner.}
  stay_id: {type: string, comment: As in variables.}
  risk: {type: double, required: true, comment: "From 0 to 1. It was fitted on balanced classes, so it is no true risk."}
  patient_id: {type: string, required: true, comment: The patient.}
  time: {type: timestamp, comment: As in variables.}
  row: {type: long, required: true, comment: As in variables.}
