description: The rules against the model, at the threshold that was chosen on training patients.
columns:
  split: {type: string, required: true, comment: "train (out of fold) or test."}
  figure: {type: string, required: true, comment: "Such as sensitivity, ppv or fewer false alerts."}
  side: {type: string, required: true, comment: "rules, model, or difference (the model's less the rules')."}
  value: {type: double, comment: Null where it cannot be estimated.}
  low: {type: double, comment: "The low end of the 95% interval, from resampling patients."}
  high: {type: double, comment: Its high end.}
