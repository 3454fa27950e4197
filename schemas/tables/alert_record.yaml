description: Each continuous variable of the record among the test incidents that the rules and the model call rightly and wrongly.
columns:
  variable: {type: string, required: true, comment: The variable.}
  side: {type: string, required: true, comment: rules or model.}
  cell: {type: string, required: true, comment: "TP, FP, TN or FN."}
  incidents: {type: long, required: true, comment: The incidents in the cell that have a value.}
  patients: {type: long, required: true, comment: Their patients.}
  mean: {type: double, required: true, comment: The mean over incidents.}
  sd: {type: double, required: true, comment: The population SD.}
