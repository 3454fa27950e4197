description: The triplets on which the review has a verdict.
columns:
  event: {type: string, required: true, comment: The drug or procedure.}
  concept: {type: string, required: true, comment: The concept.}
  kind: {type: string, comment: "The event's kind; null where the triplet is not ranked."}
  accepted: {type: boolean, required: true, comment: Whether both questions were answered yes.}
  ranked: {type: boolean, required: true, comment: "Whether it is in triplets or effects, with a concept that the cohort has. Only accepted and ranked triplets filter concepts and events."}
