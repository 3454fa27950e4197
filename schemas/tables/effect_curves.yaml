description: Each concept in the hours around each event, beside what was expected without it, in training patients.
columns:
  event: {type: string, required: true, comment: The drug or procedure.}
  concept: {type: string, required: true, comment: The concept.}
  from_hours: {type: double, required: true, comment: "The span's start, in hours from the event; negative before it."}
  to_hours: {type: double, required: true, comment: "The span's end. A reading at the event's own time is before it."}
  patients: {type: long, required: true, comment: "Patients with a reading in the span. Of a common event, about 200 are drawn."}
  observed: {type: double, required: true, comment: "Their mean, in the concept's unit."}
  expected: {type: double, comment: "What earlier values and other events predict without this event; null before it."}
