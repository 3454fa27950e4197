description: How much of the top of each ranking the review accepts.
columns:
  ranking: {type: string, required: true, comment: mi or effect.}
  events: {type: string, required: true, comment: "prescriptions (with administrations), procedures or other."}
  k: {type: int, required: true, comment: "3, 5, 10 or 20."}
  listed: {type: int, required: true, comment: "k, or fewer where there are fewer triplets."}
  reviewed: {type: int, required: true, comment: Those of them with a verdict.}
  accepted: {type: int, required: true, comment: Those accepted.}
  precision: {type: double, comment: accepted / listed; null where none is reviewed.}
