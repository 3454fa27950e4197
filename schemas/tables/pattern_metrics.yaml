description: Patterns, published scores and learners on the test patients. A figure that cannot be estimated is null.
columns:
  family: {type: string, required: true, comment: "pattern, score or learner."}
  model: {type: string, required: true, comment: Its name.}
  threshold: {type: string, required: true, comment: From where it calls a patient positive.}
  note: {type: string, comment: "The inputs that a score lacks, how its threshold was chosen, or a learner's sampling."}
  rows: {type: long, required: true, comment: Test patients that it can score.}
  cases: {type: long, required: true, comment: Those of them with the outcome.}
  auc: {type: double, comment: The area under the ROC curve.}
  auc_low: {type: double, comment: "Of its 95% interval, by a bootstrap over patients."}
  auc_high: {type: double, comment: As auc_low.}
  sensitivity: {type: double, comment: At the threshold.}
  specificity: {type: double, comment: At the threshold.}
  f1: {type: double, comment: The F-score at the threshold.}
  g_mean: {type: double, comment: The geometric mean of sensitivity and specificity.}
