# Values that are worked out from the dictionary's concepts, in its units. Expressions may use them by name.
# Model-compiled; no clinician has reviewed this file. A saved model carries its own copy.
format_version: 1
derived:
  any_systolic_bp: {label: Systolic pressure, unit: mmHg, value: "pool(systolic_bp, invasive_systolic_bp)"}
  any_diastolic_bp: {label: Diastolic pressure, unit: mmHg, value: "pool(diastolic_bp, invasive_diastolic_bp)"}
  any_mean_bp: {label: Mean pressure, unit: mmHg, value: "pool(mean_bp, invasive_mean_bp)"}
  gcs_from_parts:
    label: Glasgow coma score
    unit: points
    citation: >-
      An untestable verbal score is estimated from the other two, after Brennan, Murray and Teasdale,
      J Neurosurg 2021.
    value: >-
      each(gcs_motor, gcs_motor + last(gcs_eye, 61min) + coalesce(
        last(gcs_verbal, 61min),
        bands(gcs_motor + last(gcs_eye, 61min), <= 6: 1, <= 7: 2, <= 9: 4, else: 5)))
  any_gcs: {label: Glasgow coma score, unit: points, value: "pool(gcs, gcs_from_parts)"}
  ventilation_sign:
    label: A sign of ventilation
    value: pool(mechanical_ventilation, each(peep, peep > 0), each(tidal_volume, tidal_volume > 0))
  # A low score is expected under sedation, and alarming without it.
  gcs_ventilated:
    label: Coma score while ventilated
    unit: points
    value: "each(any_gcs, cases(last(ventilation_sign, 361min) > 0: any_gcs))"
  gcs_unventilated:
    label: Coma score while not ventilated
    unit: points
    value: "each(any_gcs, cases(not last(ventilation_sign, 361min) > 0: any_gcs))"
  pulse_pressure:
    label: Pulse pressure
    unit: mmHg
    # Both pressures are from one device, as a cuff's diastolic can lie above a line's systolic.
    value: >-
      pool(each(systolic_bp, cases(systolic_bp > last(diastolic_bp, 1h): systolic_bp - last(diastolic_bp, 1h))),
           each(invasive_systolic_bp, cases(invasive_systolic_bp > last(invasive_diastolic_bp, 1h):
             invasive_systolic_bp - last(invasive_diastolic_bp, 1h))))
  shock_index: {label: Shock index, unit: "", value: "each(heart_rate, heart_rate / last(any_systolic_bp, 4h))"}
  urea_to_creatinine:
    label: Urea nitrogen / creatinine
    unit: ""
    value: each(urea_nitrogen, urea_nitrogen / last(creatinine, 24h))
  pao2_to_fio2: {label: PaO2 / FiO2, unit: mmHg, value: "each(pao2, pao2 / last(fio2, 24h))"}
  urine_per_kg:
    label: Urine output by weight
    unit: mL/kg
    value: each(urine_output, urine_output / last(weight, 7d))
  weight_to_height: {label: Weight / height, unit: kg/cm, value: "each(weight, weight / last(height, 7d))"}
