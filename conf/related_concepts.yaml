# Concepts that move together, so that a clinician sees an event's effect on them as one question. This groups rows for
# review, and never enters an estimate. The list is model-labelled.
format_version: 1
groups:
  blood pressure: [systolic_bp, diastolic_bp, mean_bp, invasive_systolic_bp, invasive_diastolic_bp, invasive_mean_bp]
  haemoglobin and red cells: [hemoglobin, hematocrit, red_cells]
  glucose: [glucose, bedside_glucose]
  calcium: [calcium, ionized_calcium]
  prothrombin time and INR: [prothrombin_time, inr]
  bicarbonate and base excess:
    [bicarbonate, gas_bicarbonate, gas_total_co2, venous_total_co2, base_excess, venous_base_excess]
  blood pH: [ph, venous_ph]
  carbon dioxide: [paco2, pco2, venous_pco2, etco2]
  arterial oxygen: [spo2, sao2, pao2]
  coma score: [gcs, gcs_eye, gcs_verbal, gcs_motor]
  creatinine and eGFR: [creatinine, egfr]
  transaminases: [alt, ast]
  bilirubin: [bilirubin, direct_bilirubin]
  troponin: [troponin_t, troponin_i]
  natriuretic peptides: [bnp, nt_probnp]
  red cell width: [rdw, rdw_sd]
  neutrophils: [neutrophils_percent, neutrophil_count]
  lymphocytes: [lymphocytes_percent, lymphocyte_count]
  monocytes: [monocytes_percent, monocyte_count]
  eosinophils: [eosinophils_percent, eosinophil_count]
  basophils: [basophils_percent, basophil_count]
  weight and BMI: [weight, bmi]
