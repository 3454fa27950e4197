description: The candidates for the default and additive models, scored on held-out folds of the training patients.
columns:
  model: {type: string, required: true, comment: default or additive.}
  candidate: {type: string, required: true, comment: In words.}
  folds: {type: int, required: true, comment: The number of folds that were held out.}
  auroc: {type: double, comment: Over all held-out stays.}
  log_loss: {type: double, required: true, comment: "Mean over all held-out stays, once calibrated."}
  chosen: {type: boolean, required: true, comment: Whether this is the model that was saved.}
