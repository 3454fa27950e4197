description: The model refitted without some inputs, and measured on test patients at exactly the rules' sensitivity.
columns:
  kind: {type: string, required: true, comment: "ablation, or drop one."}
  name: {type: string, required: true, comment: "The inputs that are kept, or the variable that is dropped."}
  inputs: {type: int, required: true, comment: How many inputs are left.}
  sensitivity: {type: double, comment: The share of true incidents with an alert.}
  specificity: {type: double, comment: The share of the other incidents without one.}
  ppv: {type: double, comment: The share of alerts that are true.}
  npv: {type: double, comment: The share of incidents without an alert that needed none.}
  f1: {type: double, comment: The harmonic mean of sensitivity and PPV.}
  auroc: {type: double, comment: The area under the ROC curve.}
