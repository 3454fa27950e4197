description: SHAP values of the saved model on a sample of test incidents, the weightiest input first.
columns:
  input: {type: string, required: true, comment: The input.}
  group: {type: string, required: true, comment: "same (period), earlier (periods), rule or record."}
  mean_size: {type: double, required: true, comment: "The mean absolute SHAP value, in log odds."}
  shap: {type: "array<double>", required: true, comment: "Some of the SHAP values, rising."}
  percentile: {type: "array<double>", required: true, comment: "For each, the input's rank from 0 to 1; NaN where missing."}
