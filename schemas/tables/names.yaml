description: The concepts, events and covariates that training patients have, which are the names that expressions may add to Tercet's own.
columns:
  kind: {type: string, required: true, comment: "concept, event, ward, site or diagnosis (counted under the name any); for a covariate, number or text."}
  name: {type: string, required: true, comment: The name.}
  rows: {type: long, required: true, comment: "Readings, events or stays."}
