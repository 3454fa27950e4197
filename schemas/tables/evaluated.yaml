description: One row, with the size of the labelled data that the models were judged on.
columns:
  rows: {type: long, required: true, comment: Predictions.}
  cases: {type: long, required: true, comment: Those with outcome 1.}
  patients: {type: long, required: true, comment: Their patients.}
  case_patients: {type: long, required: true, comment: Patients who have a row with outcome 1.}
  control_patients: {type: long, required: true, comment: Patients who have a row with outcome 0.}
