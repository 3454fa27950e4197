description: What cleaning inferred from the training patients' rows. It is saved with each model.
columns:
  fact: {type: string, required: true, comment: "unit (an item's usual unit), spelling (of an unknown name) or name (of a drug's code)."}
  subject: {type: string, required: true, comment: "The item, name or code."}
  value: {type: string, required: true, comment: The most frequent answer.}
