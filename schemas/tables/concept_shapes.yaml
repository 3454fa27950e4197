description: >-
  One curve for each concept of the additive model, most important first: what the concept's values add together, leaving out
  how often it was measured, in up to ten groups of training stays by its leading level. No group has fewer than 11 stays.
columns:
  concept: {type: string, required: true, comment: As in importance.}
  label: {type: string, required: true, comment: The concept in words.}
  input: {type: string, required: true, comment: "The leading input in words, for the axis."}
  unit: {type: string, comment: Of value.}
  value: {type: double, comment: The group's mean of that input. Null stands for not measured.}
  contribution: {type: double, required: true, comment: The group's mean contribution to the log odds.}
  stays: {type: long, required: true, comment: The group's size.}
