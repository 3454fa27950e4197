description: How far each concept moves each model's risk in training stays, most important first.
columns:
  model: {type: string, required: true, comment: "default, additive, xgboost or logistic."}
  concept: {type: string, required: true, comment: "A concept, a derived one, an event, or a fact such as age."}
  label: {type: string, required: true, comment: In words.}
  importance: {type: double, required: true, comment: The mean size of its contribution to a stay's log odds.}
