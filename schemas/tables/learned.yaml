description: What cleaning inferred from the training patients' rows. It is saved with each model.
columns:
  fact: {type: string, required: true, comment: "unit (an item's usual unit), spelling (of an unknown name), name (of a drug's code) or clock (whether midnights are times or dates)."}
  subject: {type: string, required: true, comment: "The item, name, code or group of rows."}
  value: {type: string, required: true, comment: What the rows showed.}
