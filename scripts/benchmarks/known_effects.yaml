# Effects that pharmacology and physiology textbooks describe. The list is model-labelled: a language model wrote it
# from its own knowledge before it saw any ranking, and no clinician has checked it. It serves only to judge a ranking,
# and never enters an estimate.
#
# Each key under `effects` is a regular expression that is searched for in an event's name. `up` and `down` name
# concepts, or the sets below. A pair that is not listed is unknown, which is not the same as false.
sets:
  pressure: [systolic_bp, diastolic_bp, mean_bp, invasive_systolic_bp, invasive_diastolic_bp, invasive_mean_bp]
  sugar: [glucose, bedside_glucose]
  red_count: [hemoglobin, hematocrit, red_cells]
  alkali: [bicarbonate, base_excess, gas_total_co2, gas_bicarbonate, venous_base_excess, venous_total_co2]
  any_ph: [ph, venous_ph]
  any_calcium: [calcium, ionized_calcium]
  any_pco2: [paco2, pco2, venous_pco2, etco2]
  clotting_time: [inr, prothrombin_time]
  oxygen: [spo2, sao2, pao2, po2, so2]
  wakefulness: [gcs, gcs_eye, gcs_verbal, gcs_motor]
effects:
  norepinephrine|levophed: {up: [pressure]}
  phenylephrine|synephrine|vasopressin|angiotensin|midodrine: {up: [pressure], down: [heart_rate]}
  \bepinephrine: {up: [pressure, heart_rate, lactate, sugar], down: [potassium]}
  dopamine|ephedrine: {up: [pressure, heart_rate]}
  dobutamine|isoproterenol|atropine|glycopyrrolate|theophylline: {up: [heart_rate]}
  milrinone: {up: [heart_rate], down: [pressure]}
  metoprolol|esmolol|labetalol|atenolol|carvedilol|propranolol|diltiazem|verapamil|clonidine: {down: [heart_rate, pressure]}
  amiodarone: {down: [heart_rate, pressure]}
  digoxin|adenosine|cardioversion: {down: [heart_rate]}
  hydralazine|nicardipine|clevidipine|nitroprusside|nitroglycerin|nifedipine: {up: [heart_rate], down: [pressure]}
  amlodipine|isosorbide|nimodipine: {down: [pressure]}
  pril\b|prilat|sartan: {up: [potassium, creatinine], down: [pressure]}
  propofol: {up: [triglycerides], down: [pressure, wakefulness, respiratory_rate, heart_rate]}
  dexmedetomidine|precedex: {down: [heart_rate, pressure]}
  midazolam|lorazepam|diazepam: {down: [wakefulness, pressure, respiratory_rate]}
  fentanyl|morphine|hydromorphone|oxycodone|meperidine|methadone:
    {up: [any_pco2], down: [respiratory_rate, pressure, heart_rate, wakefulness]}
  naloxone|flumazenil: {up: [respiratory_rate, wakefulness]}
  curium|curonium|succinylcholine: {down: [wakefulness, respiratory_rate]}
  acetaminophen|ibuprofen|ketorolac: {down: [temperature]}
  furosemide|lasix|bumetanide|torsemide|thiazide|metolazone:
    {up: [urine_output, alkali, creatinine, urea_nitrogen], down: [potassium, chloride, magnesium, weight, cvp]}
  acetazolamide: {up: [urine_output, chloride], down: [alkali, any_ph, potassium]}
  spironolactone|trimethoprim: {up: [potassium]}
  mannitol: {up: [urine_output, osmolality]}
  insulin: {down: [sugar, potassium, phosphate]}
  glipizide|glyburide|metformin: {down: [sugar]}
  dextrose|glucagon|^glucose|parenteral nutrition|\btpn\b: {up: [sugar]}
  predniso|dexamethasone|hydrocortisone:
    {up: [sugar, white_cells, neutrophils_percent, neutrophil_count], down: [lymphocytes_percent, eosinophils_percent]}
  albuterol|terbutaline: {up: [heart_rate], down: [potassium]}
  potassium chloride|\bkcl\b: {up: [potassium, chloride]}
  potassium acetate: {up: [potassium]}
  potassium phos|k phos|neutra-phos: {up: [potassium, phosphate]}
  sodium phos|na phos|glycerophos: {up: [phosphate]}
  magnesium (sulfate|oxide): {up: [magnesium]}
  calcium (gluconate|chloride): {up: [any_calcium]}
  sevelamer|calcium acetate: {down: [phosphate]}
  polystyrene|kayexalate|patiromer|zirconium: {down: [potassium]}
  sodium bicarbonate: {up: [alkali, any_ph, sodium, any_pco2], down: [potassium, ionized_calcium]}
  hypertonic|(nacl|chloride) (3|23): {up: [sodium, chloride, osmolality]}
  free water: {down: [sodium, chloride]}
  normal saline|(nacl|chloride) 0\.9|^sodium chloride: {up: [chloride, pressure, cvp], down: [red_count, alkali]}
  ringer|^lr\b|fluid bolus: {up: [pressure, cvp, urine_output], down: [red_count]}
  albumin: {up: [albumin, pressure, cvp], down: [red_count]}
  red (blood )?cell|\bp?rbc|cell saver: {up: [red_count, pressure], down: [ionized_calcium]}
  platelet: {up: [platelets]}
  frozen plasma|\bffp\b: {up: [fibrinogen], down: [clotting_time, ptt, ionized_calcium, red_count]}
  cryoprecipitate: {up: [fibrinogen]}
  phytonadione|vitamin k|prothrombin complex: {down: [clotting_time]}
  heparin: {up: [ptt], down: [platelets]}
  argatroban|bivalirudin: {up: [ptt, clotting_time]}
  warfarin|coumadin: {up: [clotting_time]}
  protamine: {down: [ptt]}
  filgrastim: {up: [white_cells, neutrophil_count]}
  vancomycin: {up: [vancomycin_level, creatinine]}
  lactulose|rifaximin: {down: [ammonia]}
  citrate|acd-a: {down: [ionized_calcium]}
  dialysis(?! catheter)|crrt|cvvh: {down: [creatinine, urea_nitrogen, potassium, phosphate], up: [alkali]}
  ^intubation|^(invasive|mechanical) ventilation:
    {up: [oxygen, fio2, peep, mechanical_ventilation], down: [wakefulness, any_pco2]}
  extubation: {up: [wakefulness], down: [mechanical_ventilation]}
  non-?invasive ventilation: {up: [oxygen], down: [any_pco2]}
