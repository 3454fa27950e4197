description: The concepts by their weight in each family's baseline model.
columns:
  family: {type: string, required: true, comment: "logistic, boosting or network."}
  rank: {type: int, required: true, comment: 1 for the heaviest.}
  concept: {type: string, required: true, comment: The concept.}
  weight: {type: double, required: true, comment: "Its share of all coefficients' size, of the trees' gain, or of the first layer's learned weights."}
