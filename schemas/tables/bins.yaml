description: The bin edges of each concept that training stays have, with its distribution among them.
columns:
  concept: {type: string, required: true, comment: The concept.}
  origin: {type: string, required: true, comment: "edges (a clinician's), normal, sd, sax or td4c."}
  edges: {type: array<double>, required: true, comment: "A value on an edge is in the upper bin, except that both ends of a normal range are normal."}
  child_edges: {type: array<double>, comment: "Where the edges are an adult normal range and some training stays are children's: the edges for those, from their own mean and SD."}
  default_origin: {type: string, comment: "The origin that would hold if the bins file set no edges."}
  default_edges: {type: array<double>, comment: The edges that would hold then.}
  values: {type: array<double>, comment: "The values that occur, rising, each rounded down by less than a hundredth of the SD."}
  value_counts: {type: array<long>, comment: Readings at each of those values.}
  readings: {type: long, required: true, comment: In training stays.}
  mean: {type: double, required: true, comment: Of those readings.}
  sd: {type: double, required: true, comment: Their population standard deviation.}
  histogram_edges: {type: array<double>, required: true, comment: "The bounds of 40 equal cells, within 4 SD of the mean."}
  histogram: {type: array<long>, required: true, comment: Readings in each cell. The end cells also hold those beyond them.}
