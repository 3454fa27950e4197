description: What each learner that patterns are compared with gives each test patient.
columns:
  model: {type: string, required: true, comment: The learner.}
  stay_id: {type: string, required: true, comment: The stay.}
  risk: {type: double, required: true, comment: "From 0 to 1. It was fitted on balanced classes, so it is no true risk."}
