# Inputs that the default and additive models work out from the dictionary's concepts, in its units.
# Model-compiled; no clinician has reviewed this file. A saved model carries its own copy.
format_version: 1

# Concepts whose readings are amounts since the reading before, so that their total matters.
amounts: [urine_output]

# Made in this order, so one may use those above it.
#   pool      all readings of the concepts as one; the models then read the pool instead of its parts
#   add, subtract, divide
#             at each reading of the first concept, with the latest of each other one within `hours` before it
#   of        that concept's readings with, or without, a sign of ventilation within `hours` before them
concepts:
  any_systolic_bp: {label: Systolic pressure, unit: mmHg, pool: [systolic_bp, invasive_systolic_bp]}
  any_diastolic_bp: {label: Diastolic pressure, unit: mmHg, pool: [diastolic_bp, invasive_diastolic_bp]}
  any_mean_bp: {label: Mean pressure, unit: mmHg, pool: [mean_bp, invasive_mean_bp]}
  gcs_from_parts: {label: Glasgow coma score, unit: points, add: [gcs_motor, gcs_eye, gcs_verbal], hours: 1}
  any_gcs: {label: Glasgow coma score, unit: points, pool: [gcs, gcs_from_parts]}
  # A low score is expected under sedation, and alarming without it.
  gcs_ventilated: {label: Coma score while ventilated, unit: points, of: any_gcs, ventilated: true, hours: 6}
  gcs_unventilated: {label: Coma score while not ventilated, unit: points, of: any_gcs, ventilated: false, hours: 6}
  pulse_pressure: {label: Pulse pressure, unit: mmHg, subtract: [any_systolic_bp, any_diastolic_bp], hours: 1}
  shock_index: {label: Shock index, divide: [heart_rate, any_systolic_bp], hours: 4}
  urea_to_creatinine: {label: Urea nitrogen / creatinine, divide: [urea_nitrogen, creatinine], hours: 24}
  pao2_to_fio2: {label: PaO2 / FiO2, unit: mmHg, divide: [pao2, fio2], hours: 24}
  urine_per_kg: {label: Urine output by weight, unit: mL/kg, divide: [urine_output, weight], hours: 168}
  weight_to_height: {label: Weight / height, unit: kg/cm, divide: [weight, height], hours: 168}

# A reading above 0 of any of these is a sign of ventilation.
ventilation: [mechanical_ventilation, peep, tidal_volume]

# Points after published severity scores, with the thresholds as MIT-LCP/mimic-code applies them. They are inputs,
# not the validated scores: parts that need drug doses, diagnoses or the type of admission are left out.
# Each part gives the most points among its rules, and 0 where nothing was measured. A value on an edge is above it.
# A rule takes the window's worst reading, unless it asks for the `last`, or for the `daily` total.
scores:
  saps:
    label: Points after SAPS II
    parts:
      - [{concept: age, edges: [40, 60, 70, 75, 80], points: [0, 7, 12, 15, 16, 18]}]
      - [{concept: heart_rate, edges: [40, 70, 120, 160], points: [11, 2, 0, 4, 7]}]
      - [{concept: any_systolic_bp, edges: [70, 100, 200], points: [13, 5, 0, 2]}]
      - [{concept: temperature, edges: [39], points: [0, 3]}]
      - [{concept: pao2_to_fio2, edges: [100, 200], points: [11, 9, 6], ventilated: true}]
      - [{concept: urine_output, take: daily, edges: [500, 1000], points: [11, 4, 0]}]
      - [{concept: urea_nitrogen, edges: [28, 84], points: [0, 6, 10]}]
      - [{concept: white_cells, edges: [1, 20], points: [12, 0, 3]}]
      - [{concept: potassium, edges: [3, 5], points: [3, 0, 3]}]
      - [{concept: sodium, edges: [125, 145], points: [5, 0, 1]}]
      - [{concept: bicarbonate, edges: [15, 20], points: [5, 3, 0]}]
      - [{concept: bilirubin, edges: [4, 6], points: [0, 4, 9]}]
      # The last coma score, here and below: the lowest is often that of sedation.
      - [{concept: any_gcs, take: last, edges: [6, 9, 11, 14], points: [26, 13, 7, 5, 0]}]
  sofa:
    label: Points after SOFA
    parts:
      - - {concept: pao2_to_fio2, edges: [300, 400], points: [2, 1, 0]}
        - {concept: pao2_to_fio2, edges: [100, 200], points: [4, 3, 0], ventilated: true}
      - [{concept: platelets, edges: [20, 50, 100, 150], points: [4, 3, 2, 1, 0]}]
      - [{concept: bilirubin, edges: [1.2, 2, 6, 12], points: [0, 1, 2, 3, 4]}]
      - [{concept: any_mean_bp, edges: [70], points: [1, 0]}]
      - [{concept: any_gcs, take: last, edges: [6, 10, 13, 15], points: [4, 3, 2, 1, 0]}]
      - - {concept: creatinine, edges: [1.2, 2, 3.5, 5], points: [0, 1, 2, 3, 4]}
        - {concept: urine_output, take: daily, edges: [200, 500], points: [4, 3, 0]}
  oasis:
    label: Points after OASIS
    parts:
      - [{concept: age, edges: [24, 54, 78, 90], points: [0, 3, 6, 9, 7]}]
      - [{concept: any_gcs, take: last, edges: [8, 14, 15], points: [10, 4, 3, 0]}]
      - [{concept: heart_rate, edges: [33, 89, 107, 126], points: [4, 0, 1, 3, 6]}]
      - [{concept: any_mean_bp, edges: [20.65, 51, 61.33, 143.45], points: [4, 3, 2, 0, 3]}]
      - [{concept: respiratory_rate, edges: [6, 13, 23, 31, 45], points: [10, 1, 0, 1, 6, 9]}]
      - [{concept: temperature, edges: [33.22, 35.94, 36.4, 36.89, 39.89], points: [3, 4, 2, 0, 2, 6]}]
      - [{concept: urine_output, take: daily, edges: [671.09, 1427, 2544.15, 6896.81], points: [10, 5, 1, 0, 8]}]
      - [{concept: ventilated, edges: [1], points: [0, 9]}]
