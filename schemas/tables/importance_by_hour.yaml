description: As importance, for each hour, in the models that read the hourly tensor.
columns:
  model: {type: string, required: true, comment: xgboost or logistic.}
  concept: {type: string, required: true, comment: As in importance.}
  label: {type: string, required: true, comment: In words.}
  hour: {type: int, required: true, comment: The slot.}
  importance: {type: double, required: true, comment: The mean size of that hour's contribution to a stay's log odds.}
