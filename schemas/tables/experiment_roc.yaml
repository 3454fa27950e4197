description: The points of each cell's ROC curve on the test patients that give no small count away, in order.
columns:
  family: {type: string, required: true, comment: "logistic, boosting, network, knn or knn_weighted."}
  concept_set: {type: string, required: true, comment: "baseline, filtered, or top k such as: top 8."}
  subset: {type: string, required: true, comment: "labs, labs+demo, labs+demo+events or labs+demo+events+triples."}
  false_positive_rate: {type: double, required: true, comment: 1 less the specificity.}
  sensitivity: {type: double, required: true, comment: The share of cases found.}
