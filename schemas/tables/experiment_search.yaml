description: Every setting that was tried in each cell of the grid.
columns:
  family: {type: string, required: true, comment: "logistic, boosting, network, knn or knn_weighted."}
  concept_set: {type: string, required: true, comment: "baseline, filtered, or top k such as: top 8."}
  subset: {type: string, required: true, comment: "labs, labs+demo, labs+demo+events or labs+demo+events+triples."}
  setting: {type: string, required: true, comment: In words.}
  folds: {type: int, required: true, comment: Folds with a figure.}
  cv_auroc: {type: double, comment: The mean over them.}
  chosen: {type: boolean, required: true, comment: Whether the test patients were scored with it.}
