description: Each model's figures within groups of test stays, in the order in which to show them.
columns:
  model: {type: string, required: true, comment: "default, additive, xgboost or logistic."}
  attribute: {type: string, required: true, comment: "age, sex or race."}
  subgroup: {type: string, required: true, comment: "Such as 50-69, female or unknown."}
  stays: {type: long, required: true, comment: Test stays in the group.}
  cases: {type: long, required: true, comment: Those with outcome 1.}
  predicted: {type: double, required: true, comment: Their mean risk.}
  auroc: {type: double, comment: Null with one class.}
  auroc_low: {type: double, comment: Of its 95% interval; null with too few cases.}
  auroc_high: {type: double, comment: As auroc_low.}
  average_precision: {type: double, comment: Null with one class.}
