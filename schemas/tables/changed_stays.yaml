description: While scoring into a Delta table, the stays that are new or whose rows have changed.
columns:
  stay_id: {type: string, required: true, comment: The stay.}
  input_digest: {type: string, required: true, comment: "Stands for the stay's rows and the model."}
