description: How far each event moves each concept, from all rows of all training patients, strongest evidence first.
columns:
  event: {type: string, required: true, comment: The drug or procedure.}
  concept: {type: string, required: true, comment: What was measured before and after it.}
  kind: {type: string, required: true, comment: "prescription, administration, procedure or other."}
  finding: {type: string, required: true, comment: "raises or lowers, at a false-discovery rate of 5%; cannot tell, where the reason for the event could explain the change, or it never happens apart from another; or no evidence."}
  effect: {type: double, required: true, comment: "The concept after the event, less what was expected without it, in `unit`."}
  effect_low: {type: double, required: true, comment: "The 95% interval's lower end. The interval allows for a value that was already moving."}
  effect_high: {type: double, required: true, comment: Its upper end.}
  unit: {type: string, comment: "The concept's unit."}
  horizon: {type: string, required: true, comment: "Where the effect is measured: next reading, or following hours."}
  effect_score: {type: double, required: true, comment: "The effect as a z value, clustered by patient; 0 where the reason for the event could explain all of it."}
  effect_fdr: {type: double, required: true, comment: The Benjamini-Hochberg false-discovery rate of effect_score among these rows.}
  effect_rank: {type: int, required: true, comment: 1 for the effect_score furthest from 0.}
  patients: {type: long, required: true, comment: Distinct patients in whom the event started between two readings.}
  starts: {type: long, required: true, comment: Gaps between two readings in which it started.}
  mean_before: {type: double, required: true, comment: The mean of the last reading before the event.}
  mean_after: {type: double, required: true, comment: The mean at the horizon.}
  dose_unit: {type: string, comment: "The unit of an amount, or of a rise in rate; null where doses are unknown."}
  typical_dose: {type: double, comment: "The geometric mean of the event's doses, in `dose_unit`."}
  dose_effect: {type: double, comment: "The further change for each `dose_unit` more. Null where doses are unknown or alike, or the event shows no sign of an effect."}
  dose_effect_low: {type: double, comment: "Its 95% interval's lower end."}
  dose_effect_high: {type: double, comment: Its upper end.}
  stop_effect: {type: double, comment: "The change after an infusion is stopped. Null where too few stops are known, or the event shows no sign of an effect."}
  stop_effect_low: {type: double, comment: "Its 95% interval's lower end."}
  stop_effect_high: {type: double, comment: Its upper end.}
  peak_hours: {type: double, comment: "For a finding, the end of the span of effect_curves in which it is largest."}
  lasts_hours: {type: double, comment: "For a finding, until when at least half of that remains, later doses included; at most 48."}
