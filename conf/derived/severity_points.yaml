# Points after published severity scores. They are model inputs, and not the validated scores.
format_version: 1
derived:
  saps_points_age:
    value: 'greatest(0, bands(age, < 40: 0, < 60: 7, < 70: 12, < 75: 15, < 80: 16, else: 18))'
  saps_points_heart_rate:
    value: 'greatest(0, bands(min(heart_rate, 24h), < 40: 11, < 70: 2, < 120: 0, < 160: 4, else: 7), bands(max(heart_rate,
      24h), < 40: 11, < 70: 2, < 120: 0, < 160: 4, else: 7))'
  saps_points_any_systolic_bp:
    value: 'greatest(0, bands(min(any_systolic_bp, 24h), < 70: 13, < 100: 5, < 200: 0, else: 2), bands(max(any_systolic_bp,
      24h), < 70: 13, < 100: 5, < 200: 0, else: 2))'
  saps_points_temperature:
    value: 'greatest(0, bands(min(temperature, 24h), < 39: 0, else: 3), bands(max(temperature, 24h), < 39: 0, else: 3))'
  saps_points_pao2_to_fio2:
    value: 'greatest(0, bands(min(pao2_to_fio2, 24h), < 100: 11, < 200: 9, else: 6) * (max(ventilation_sign, 24h) > 0),
      bands(max(pao2_to_fio2, 24h), < 100: 11, < 200: 9, else: 6) * (max(ventilation_sign, 24h) > 0))'
  saps_points_urine_output:
    value: 'greatest(0, bands(sum(urine_output, 24h), < 500: 11, < 1000: 4, else: 0))'
  saps_points_urea_nitrogen:
    value: 'greatest(0, bands(min(urea_nitrogen, 24h), < 28: 0, < 84: 6, else: 10), bands(max(urea_nitrogen, 24h), < 28:
      0, < 84: 6, else: 10))'
  saps_points_white_cells:
    value: 'greatest(0, bands(min(white_cells, 24h), < 1: 12, < 20: 0, else: 3), bands(max(white_cells, 24h), < 1: 12, <
      20: 0, else: 3))'
  saps_points_potassium:
    value: 'greatest(0, bands(min(potassium, 24h), < 3: 3, < 5: 0, else: 3), bands(max(potassium, 24h), < 3: 3, < 5: 0,
      else: 3))'
  saps_points_sodium:
    value: 'greatest(0, bands(min(sodium, 24h), < 125: 5, < 145: 0, else: 1), bands(max(sodium, 24h), < 125: 5, < 145: 0,
      else: 1))'
  saps_points_bicarbonate:
    value: 'greatest(0, bands(min(bicarbonate, 24h), < 15: 5, < 20: 3, else: 0), bands(max(bicarbonate, 24h), < 15: 5, <
      20: 3, else: 0))'
  saps_points_bilirubin:
    value: 'greatest(0, bands(min(bilirubin, 24h), < 4: 0, < 6: 4, else: 9), bands(max(bilirubin, 24h), < 4: 0, < 6: 4,
      else: 9))'
  saps_points_any_gcs:
    value: 'greatest(0, bands(last(any_gcs, 24h), < 6: 26, < 9: 13, < 11: 7, < 14: 5, else: 0))'
  saps_points:
    label: Points after SAPS II
    value: saps_points_age + saps_points_heart_rate + saps_points_any_systolic_bp + saps_points_temperature + saps_points_pao2_to_fio2
      + saps_points_urine_output + saps_points_urea_nitrogen + saps_points_white_cells + saps_points_potassium + saps_points_sodium
      + saps_points_bicarbonate + saps_points_bilirubin + saps_points_any_gcs
    components:
    - saps_points_age
    - saps_points_heart_rate
    - saps_points_any_systolic_bp
    - saps_points_temperature
    - saps_points_pao2_to_fio2
    - saps_points_urine_output
    - saps_points_urea_nitrogen
    - saps_points_white_cells
    - saps_points_potassium
    - saps_points_sodium
    - saps_points_bicarbonate
    - saps_points_bilirubin
    - saps_points_any_gcs
  sofa_points_pao2_to_fio2:
    value: 'greatest(0, bands(min(pao2_to_fio2, 24h), < 300: 2, < 400: 1, else: 0), bands(max(pao2_to_fio2, 24h), < 300:
      2, < 400: 1, else: 0), bands(min(pao2_to_fio2, 24h), < 100: 4, < 200: 3, else: 0) * (max(ventilation_sign, 24h) >
      0), bands(max(pao2_to_fio2, 24h), < 100: 4, < 200: 3, else: 0) * (max(ventilation_sign, 24h) > 0))'
  sofa_points_platelets:
    value: 'greatest(0, bands(min(platelets, 24h), < 20: 4, < 50: 3, < 100: 2, < 150: 1, else: 0), bands(max(platelets,
      24h), < 20: 4, < 50: 3, < 100: 2, < 150: 1, else: 0))'
  sofa_points_bilirubin:
    value: 'greatest(0, bands(min(bilirubin, 24h), < 1.2: 0, < 2: 1, < 6: 2, < 12: 3, else: 4), bands(max(bilirubin, 24h),
      < 1.2: 0, < 2: 1, < 6: 2, < 12: 3, else: 4))'
  sofa_points_any_mean_bp:
    value: 'greatest(0, bands(min(any_mean_bp, 24h), < 70: 1, else: 0), bands(max(any_mean_bp, 24h), < 70: 1, else: 0))'
  sofa_points_any_gcs:
    value: 'greatest(0, bands(last(any_gcs, 24h), < 6: 4, < 10: 3, < 13: 2, < 15: 1, else: 0))'
  sofa_points_creatinine:
    value: 'greatest(0, bands(min(creatinine, 24h), < 1.2: 0, < 2: 1, < 3.5: 2, < 5: 3, else: 4), bands(max(creatinine,
      24h), < 1.2: 0, < 2: 1, < 3.5: 2, < 5: 3, else: 4), bands(sum(urine_output, 24h), < 200: 4, < 500: 3, else:
      0))'
  sofa_points:
    label: Points after SOFA
    value: sofa_points_pao2_to_fio2 + sofa_points_platelets + sofa_points_bilirubin + sofa_points_any_mean_bp + sofa_points_any_gcs
      + sofa_points_creatinine
    components:
    - sofa_points_pao2_to_fio2
    - sofa_points_platelets
    - sofa_points_bilirubin
    - sofa_points_any_mean_bp
    - sofa_points_any_gcs
    - sofa_points_creatinine
  oasis_points_age:
    value: 'greatest(0, bands(age, < 24: 0, < 54: 3, < 78: 6, < 90: 9, else: 7))'
  oasis_points_any_gcs:
    value: 'greatest(0, bands(last(any_gcs, 24h), < 8: 10, < 14: 4, < 15: 3, else: 0))'
  oasis_points_heart_rate:
    value: 'greatest(0, bands(min(heart_rate, 24h), < 33: 4, < 89: 0, < 107: 1, < 126: 3, else: 6), bands(max(heart_rate,
      24h), < 33: 4, < 89: 0, < 107: 1, < 126: 3, else: 6))'
  oasis_points_any_mean_bp:
    value: 'greatest(0, bands(min(any_mean_bp, 24h), < 20.65: 4, < 51: 3, < 61.33: 2, < 143.45: 0, else: 3), bands(max(any_mean_bp,
      24h), < 20.65: 4, < 51: 3, < 61.33: 2, < 143.45: 0, else: 3))'
  oasis_points_respiratory_rate:
    value: 'greatest(0, bands(min(respiratory_rate, 24h), < 6: 10, < 13: 1, < 23: 0, < 31: 1, < 45: 6, else: 9), bands(max(respiratory_rate,
      24h), < 6: 10, < 13: 1, < 23: 0, < 31: 1, < 45: 6, else: 9))'
  oasis_points_temperature:
    value: 'greatest(0, bands(min(temperature, 24h), < 33.22: 3, < 35.94: 4, < 36.4: 2, < 36.89: 0, < 39.89: 2, else: 6),
      bands(max(temperature, 24h), < 33.22: 3, < 35.94: 4, < 36.4: 2, < 36.89: 0, < 39.89: 2, else: 6))'
  oasis_points_urine_output:
    value: 'greatest(0, bands(sum(urine_output, 24h), < 671.09: 10, < 1427: 5, < 2544.15: 1, < 6896.81: 0, else: 8))'
  oasis_points_ventilated:
    value: 'greatest(0, bands((max(ventilation_sign, 24h) > 0), < 1: 0, else: 9))'
  oasis_points:
    label: Points after OASIS
    value: oasis_points_age + oasis_points_any_gcs + oasis_points_heart_rate + oasis_points_any_mean_bp + oasis_points_respiratory_rate
      + oasis_points_temperature + oasis_points_urine_output + oasis_points_ventilated
    components:
    - oasis_points_age
    - oasis_points_any_gcs
    - oasis_points_heart_rate
    - oasis_points_any_mean_bp
    - oasis_points_respiratory_rate
    - oasis_points_temperature
    - oasis_points_urine_output
    - oasis_points_ventilated
