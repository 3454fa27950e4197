description: Each model's figures within groups of test rows, in the order in which to show them.
columns:
  model: {type: string, required: true, comment: The model.}
  attribute: {type: string, required: true, comment: "age, sex, race or site."}
  subgroup: {type: string, required: true, comment: "Such as 50-69, female or unknown."}
  stays: {type: long, required: true, comment: Test rows in the group.}
  cases: {type: long, required: true, comment: Those with outcome 1.}
  predicted: {type: double, required: true, comment: Their mean risk.}
  auroc: {type: double, comment: Null with one class.}
  auroc_low: {type: double, comment: Of its 95% interval; null with too few cases.}
  auroc_high: {type: double, comment: As auroc_low.}
  average_precision: {type: double, comment: Null with one class.}
  patients: {type: long, comment: The group's patients.}
  case_patients: {type: long, comment: Those who have a row with outcome 1.}
  control_patients: {type: long, comment: Those who have a row with outcome 0.}
