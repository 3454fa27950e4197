description: Net benefit a test row of acting from each risk up. Acting on no one gives 0.
columns:
  model: {type: string, required: true, comment: The model.}
  threshold: {type: double, required: true, comment: The risk from which to act.}
  net_benefit: {type: double, required: true, comment: Of acting on the model.}
  everyone: {type: double, required: true, comment: Of acting on every row.}
