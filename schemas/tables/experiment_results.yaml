description: One row for each cell of the paper's grid, in the order of its tables. The baseline of a family is its cell with all top concepts and labs.
columns:
  family: {type: string, required: true, comment: "logistic, boosting, network, knn or knn_weighted."}
  concept_set: {type: string, required: true, comment: "baseline, filtered, or top k such as: top 8."}
  subset: {type: string, required: true, comment: "labs, labs+demo, labs+demo+events or labs+demo+events+triples."}
  concepts: {type: array<string>, required: true, comment: "The concepts, in order of rank."}
  ranked_by: {type: string, required: true, comment: "What chose them: mi, weight or review."}
  setting: {type: string, required: true, comment: The setting that cross-validation chose.}
  cv_auroc: {type: double, comment: Its mean over held-out training folds.}
  auroc: {type: double, comment: "Accuracy, on the test patients."}
  auroc_low: {type: double, comment: Of its 95% interval.}
  auroc_high: {type: double, comment: As auroc_low.}
  inputs: {type: int, required: true, comment: The number of input columns.}
  inputs_used: {type: int, comment: "Complexity: non-zero coefficients, or inputs that the trees use. Null for the other families."}
  fold_change: {type: double, comment: "inputs_used against the baseline's: 2 is twice as many, -2 half as many."}
  auroc_change: {type: double, comment: "Fidelity: auroc less the baseline's."}
  auroc_change_low: {type: double, comment: Of its paired 95% interval.}
  auroc_change_high: {type: double, comment: As auroc_change_low.}
  rank_agreement: {type: double, comment: "Fidelity: Spearman's correlation of its test predictions with the baseline's."}
  call_agreement: {type: double, comment: "Fidelity: the share of test stays on which both agree, when each calls its highest risks positive at the training rate of cases."}
