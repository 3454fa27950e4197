description: Up to 200 points of each model's ROC curve on the test patients, in order.
columns:
  model: {type: string, required: true, comment: The model.}
  false_positive_rate: {type: double, required: true, comment: 1 less the specificity.}
  sensitivity: {type: double, required: true, comment: The share of cases found.}
