description: Concepts by the summed mutual information of their triplets. Those with no triplet follow, most measured first.
columns:
  rank: {type: int, required: true, comment: 1 for the first.}
  concept: {type: string, required: true, comment: The concept.}
  score: {type: double, required: true, comment: The sum of mi_score.}
  triplets: {type: int, required: true, comment: How many triplets it has.}
  readings: {type: long, required: true, comment: In training stays.}
