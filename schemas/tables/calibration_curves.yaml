description: Predicted against observed risk, in up to ten groups of test stays by rising risk.
columns:
  model: {type: string, required: true, comment: "default, additive, xgboost or logistic."}
  predicted: {type: double, required: true, comment: The group's mean risk.}
  observed: {type: double, required: true, comment: Its share with outcome 1.}
  stays: {type: long, required: true, comment: Its size.}
