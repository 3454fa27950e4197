description: >-
  The additive model's curves. A stay's log odds are a constant plus one contribution for each input. Concepts come
  most important first, and so do a concept's inputs; an input's points rise.
columns:
  concept: {type: string, required: true, comment: As in importance.}
  label: {type: string, required: true, comment: The concept in words.}
  input: {type: string, required: true, comment: "In words, such as: Lactate, last value."}
  unit: {type: string, comment: Of value.}
  input_rank: {type: int, required: true, comment: 1 for the concept's most important input.}
  importance: {type: double, required: true, comment: The mean size of this input's contribution.}
  value: {type: double, comment: "A point of the curve, which is straight between points and flat past its ends. Null stands for not measured."}
  contribution: {type: double, required: true, comment: "To the log odds; 0 is the mean over training stays."}
