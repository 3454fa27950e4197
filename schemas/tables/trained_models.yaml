description: The models of the train stage, in the order in which to show them.
columns:
  model: {type: string, required: true, comment: "default, additive, xgboost or logistic."}
  description: {type: string, required: true, comment: "What it is, in one line."}
  engine: {type: string, required: true, comment: "local (one process) or spark."}
  inputs: {type: int, required: true, comment: The number of its input columns.}
  inputs_used: {type: int, required: true, comment: How many of them have a weight or a split.}
  train_stays: {type: long, required: true, comment: Stays that it was fitted on.}
  train_cases: {type: long, required: true, comment: Those with outcome 1.}
  test_stays: {type: long, required: true, comment: Stays behind its test figures.}
  test_cases: {type: long, required: true, comment: Those with outcome 1.}
  calibrated: {type: boolean, required: true, comment: Whether its risks were calibrated on held-out training folds.}
  card: {type: string, required: true, comment: "Its model card as JSON: sections, each a mapping from a heading to text or a number."}
