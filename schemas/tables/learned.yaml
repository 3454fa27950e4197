description: What cleaning inferred from the training patients' rows. It is saved with each model.
columns:
  fact: {type: string, required: true, comment: "unit (an item's usual unit), missing unit (of its rows that state none; ? where they are held back), concept and why (what a name was mapped to), spelling and own unit (of an unknown name), name (of a drug's code) or clock (whether a column's midnights are times or dates)."}
  subject: {type: string, required: true, comment: "The item, name, code or group of rows."}
  value: {type: string, required: true, comment: What the rows showed.}
