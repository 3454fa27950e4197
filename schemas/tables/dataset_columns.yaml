description: What each position of x in the Arrow dataset holds.
columns:
  position: {type: int, required: true, comment: Counted from 0.}
  name: {type: string, required: true, comment: "In words, such as: lactate, hour 3, max."}
  block: {type: string, required: true, comment: "labs, demo, events or triples."}
  concept: {type: string, comment: "The concept; in demo: age group, race or sex."}
  event: {type: string, comment: The event that the column marks or is gated by.}
  hour: {type: int, required: true, comment: The slot.}
  statistic: {type: string, comment: "mean, min, max, std or skew."}
