# Bedside scores, from the latest reading of each sign in the last 24 hours. Where a table is printed in whole numbers,
# readings are rounded first. Model-compiled; no clinician has reviewed this file.
format_version: 1
derived:
  news2:
    label: NEWS2
    citation: >-
      Royal College of Physicians, National Early Warning Score (NEWS) 2, 2017. With SpO2 scale 1.
    value: >-
      total(news2_respiratory_rate, news2_saturation, news2_oxygen, news2_pressure, news2_pulse, news2_consciousness,
       news2_temperature)
    components:
      [news2_respiratory_rate, news2_saturation, news2_oxygen, news2_pressure, news2_pulse, news2_consciousness,
       news2_temperature]
  news2_scale2:
    label: NEWS2 with SpO2 scale 2
    citation: >-
      Royal College of Physicians, National Early Warning Score (NEWS) 2, 2017. For hypercapnic respiratory failure.
    value: >-
      total(news2_respiratory_rate, news2_saturation_scale2, news2_oxygen, news2_pressure, news2_pulse,
       news2_consciousness, news2_temperature)
    components:
      [news2_respiratory_rate, news2_saturation_scale2, news2_oxygen, news2_pressure, news2_pulse, news2_consciousness,
       news2_temperature]
  news2_respiratory_rate:
    label: NEWS2, respiratory rate
    value: "bands(round(last(respiratory_rate, 24h)), <= 8: 3, <= 11: 1, <= 20: 0, <= 24: 2, else: 3)"
  news2_saturation:
    label: NEWS2, oxygen saturation
    value: "bands(round(last(spo2, 24h)), <= 91: 3, <= 93: 2, <= 95: 1, else: 0)"
  news2_saturation_scale2:
    label: NEWS2, oxygen saturation on scale 2
    value: >-
      bands(round(last(spo2, 24h)), <= 83: 3, <= 85: 2, <= 87: 1, <= 92: 0, <= 94: met(news2_oxygen > 0), <= 96: 2 *
        (news2_oxygen > 0), else: 3 * (news2_oxygen > 0))
  news2_oxygen:
    label: NEWS2, air or oxygen
    value: "cases(ventilated: 2, else: bands(last(oxygen_charted, 24h), > 0: 2, else: 0))"
  news2_pressure:
    label: NEWS2, systolic pressure
    value: "bands(round(last(any_systolic_bp, 24h)), <= 90: 3, <= 100: 2, <= 110: 1, <= 219: 0, else: 3)"
  news2_pulse:
    label: NEWS2, pulse
    value: "bands(round(last(heart_rate, 24h)), <= 40: 3, <= 50: 1, <= 90: 0, <= 110: 1, <= 130: 2, else: 3)"
  news2_consciousness:
    label: NEWS2, consciousness
    value: "bands(last(responsiveness, 24h), > 0: 3, else: 0)"
  news2_temperature:
    label: NEWS2, temperature
    value: "bands(round(last(temperature, 24h), 1), <= 35: 3, <= 36: 1, <= 38: 0, <= 39: 1, else: 2)"

  mews:
    label: MEWS
    citation: >-
      Subbe et al., QJM 2001;94:521-6.
    value: >-
      total(mews_pressure, mews_pulse, mews_respiratory_rate, mews_temperature, mews_consciousness)
    components:
      [mews_pressure, mews_pulse, mews_respiratory_rate, mews_temperature, mews_consciousness]
  mews_pressure:
    label: MEWS, systolic pressure
    value: "bands(round(last(any_systolic_bp, 24h)), <= 70: 3, <= 80: 2, <= 100: 1, <= 199: 0, else: 2)"
  mews_pulse:
    label: MEWS, pulse
    value: "bands(round(last(heart_rate, 24h)), <= 40: 2, <= 50: 1, <= 100: 0, <= 110: 1, <= 129: 2, else: 3)"
  mews_respiratory_rate:
    label: MEWS, respiratory rate
    value: "bands(round(last(respiratory_rate, 24h)), <= 8: 2, <= 14: 0, <= 20: 1, <= 29: 2, else: 3)"
  mews_temperature:
    label: MEWS, temperature
    value: "bands(round(last(temperature, 24h), 1), < 35: 2, < 38.5: 0, else: 2)"
  mews_consciousness:
    label: MEWS, consciousness
    value: "bands(last(responsiveness, 24h), <= 1: 0, <= 2: 1, <= 3: 2, else: 3)"

  qsofa:
    label: qSOFA
    citation: >-
      Seymour et al., JAMA 2016;315:762-74.
    value: >-
      total(qsofa_respiratory_rate, qsofa_pressure, qsofa_mentation)
    components:
      [qsofa_respiratory_rate, qsofa_pressure, qsofa_mentation]
  qsofa_respiratory_rate:
    label: qSOFA, respiratory rate
    value: "bands(last(respiratory_rate, 24h), >= 22: 1, else: 0)"
  qsofa_pressure:
    label: qSOFA, systolic pressure
    value: "bands(last(any_systolic_bp, 24h), <= 100: 1, else: 0)"
  qsofa_mentation:
    label: qSOFA, altered mentation
    value: "bands(last(responsiveness, 24h), > 0: 1, else: 0)"

  sirs:
    label: SIRS criteria met
    citation: >-
      Bone et al., Chest 1992;101:1644-55.
    value: >-
      total(sirs_temperature, sirs_pulse, sirs_breathing, sirs_white_cells)
    components:
      [sirs_temperature, sirs_pulse, sirs_breathing, sirs_white_cells]
  sirs_temperature:
    label: SIRS, temperature
    value: "bands(last(temperature, 24h), < 36: 1, <= 38: 0, else: 1)"
  sirs_pulse:
    label: SIRS, pulse
    value: "bands(last(heart_rate, 24h), > 90: 1, else: 0)"
  sirs_breathing:
    label: SIRS, breathing
    value: "greatest(bands(last(respiratory_rate, 24h), > 20: 1, else: 0), bands(last(paco2, 24h), < 32: 1, else: 0))"
  sirs_white_cells:
    label: SIRS, white cells
    value: >-
      greatest(bands(last(white_cells, 24h), < 4: 1, <= 12: 0, else: 1), bands(last(bands_percent, 24h), > 10: 1,
        else: 0))

  # 0 alert, 1 confused, 2 responds to voice, 3 responds to pain, 4 unresponsive.
  # The steps from a coma score to these levels are Tercet's own.
  responsiveness:
    label: Level of consciousness, from either scale
    unit: points
    value: "pool(avpu, each(any_gcs, bands(any_gcs, <= 3: 4, <= 8: 3, <= 13: 2, <= 14: 1, else: 0)))"
