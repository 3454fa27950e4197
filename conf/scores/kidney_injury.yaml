# The published scores for kidney injury after contrast that a checklist is compared with, written as `derived` values
# over the inputs in inputs.yaml. A row that lacks an input has no total.
format_version: 1

# From where the patterns paper calls a patient positive.
# Age 60 with an ejection fraction of 60% already scores 1 in AGEF, so its threshold flags nearly everyone.
thresholds: {mehran: "> 7.8", chen: ">= 13", gao: "> 5", agef: ">= 0.66"}

derived:
  mehran:
    label: Mehran
    citation: Points from secondary sources, not checked against the original paper.
    value: >-
      mehran_hypotension + mehran_balloon_pump + mehran_heart_failure + mehran_age + mehran_anaemia +
      mehran_diabetes + mehran_contrast + mehran_kidney_function
    components: [mehran_hypotension, mehran_balloon_pump, mehran_heart_failure, mehran_age, mehran_anaemia,
      mehran_diabetes, mehran_contrast, mehran_kidney_function]
  mehran_hypotension: {label: hypotension, value: "5 * hypotension"}
  mehran_balloon_pump: {label: balloon pump, value: "5 * balloon_pump"}
  mehran_heart_failure: {label: heart failure, value: "5 * heart_failure"}
  mehran_age: {label: age, value: "bands(age, > 75: 4, else: 0)"}
  mehran_anaemia: {label: anaemia, value: "3 * anaemia"}
  mehran_diabetes: {label: diabetes, value: "3 * diabetes"}
  # In proportion, so 150 mL is 1.5 points: a threshold of 7.8 implies fractions.
  mehran_contrast: {label: contrast, value: "contrast_volume / 100"}
  # The score has two forms. One or the other counts, never both.
  mehran_kidney_function:
    label: kidney function
    value: "coalesce(bands(egfr, < 20: 6, < 40: 4, < 60: 2, else: 0), bands(creatinine, > 1.5: 4, else: 0))"

  chen:
    label: Chen
    citation: Points from the abstract of the original paper.
    value: >-
      chen_age + chen_prior_infarction + chen_diabetes + chen_hypotension + chen_ejection_fraction +
      chen_anaemia + chen_clearance + chen_hdl + chen_urgent_pci
    components: [chen_age, chen_prior_infarction, chen_diabetes, chen_hypotension, chen_ejection_fraction,
      chen_anaemia, chen_clearance, chen_hdl, chen_urgent_pci]
  chen_age: {label: age, value: "bands(age, >= 70: 4, else: 0)"}
  chen_prior_infarction: {label: prior infarction, value: "5 * prior_infarction"}
  chen_diabetes: {label: diabetes, value: "4 * diabetes"}
  chen_hypotension: {label: hypotension, value: "6 * hypotension"}
  chen_ejection_fraction: {label: ejection fraction, value: "bands(lvef, <= 45: 4, else: 0)"}
  chen_anaemia: {label: anaemia, value: "3 * anaemia"}
  chen_clearance: {label: clearance, value: "bands(clearance, < 60: 7, else: 0)"}
  chen_hdl: {label: HDL, value: "bands(hdl, < 1: 3, else: 0)"}
  chen_urgent_pci: {label: urgent PCI, value: "3 * urgent_pci"}

  gao:
    label: Gao
    citation: Points from secondary sources, not checked against the original paper.
    value: >-
      gao_age + gao_hypertension + gao_acute_infarction + gao_heart_failure + gao_balloon_pump +
      gao_kidney_function + gao_contrast
    components: [gao_age, gao_hypertension, gao_acute_infarction, gao_heart_failure, gao_balloon_pump,
      gao_kidney_function, gao_contrast]
  gao_age: {label: age, value: "bands(age, > 60: 2, else: 0)"}
  gao_hypertension: {label: hypertension, value: "2 * hypertension"}
  gao_acute_infarction: {label: acute infarction, value: "2 * acute_infarction"}
  gao_heart_failure: {label: heart failure, value: "2 * heart_failure"}
  gao_balloon_pump: {label: balloon pump, value: "4 * balloon_pump"}
  gao_kidney_function: {label: kidney function, value: "bands(egfr, < 30: 6, < 50: 3, < 70: 2, < 90: 1, else: 0)"}
  gao_contrast: {label: contrast, value: "bands(contrast_volume, > 300: 3, > 100: 1, else: 0)"}

  agef:
    label: AGEF
    citation: The formula from the abstract of the original paper.
    value: >-
      agef_age_over_ejection_fraction + agef_kidney_function
    components: [agef_age_over_ejection_fraction, agef_kidney_function]
  agef_age_over_ejection_fraction: {label: age over ejection fraction, value: "cases(lvef > 0: age / lvef)"}
  agef_kidney_function: {label: kidney function, value: "bands(egfr, < 60: 1, else: 0)"}
