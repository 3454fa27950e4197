# SOFA and Sepsis-3. docs/scores.md explains each value. Model-compiled; no clinician has reviewed this file.
format_version: 1
derived:
  sofa:
    label: SOFA
    citation: Vincent et al., Intensive Care Med 1996;22:707-10. Each organ's worst points in the last 24 hours.
    value: total(sofa_respiration, sofa_coagulation, sofa_liver, sofa_cardiovascular, sofa_cns, sofa_renal)
    components: [sofa_respiration, sofa_coagulation, sofa_liver, sofa_cardiovascular, sofa_cns, sofa_renal]

  # Three and four points need respiratory support at the time of the blood gas.
  sofa_respiration:
    label: SOFA, respiration
    value: >-
      greatest(bands(min(oxygenation, 24h), < 300: 2, < 400: 1, else: 0),
               bands(min(supported_oxygenation, 24h), < 100: 4, < 200: 3, else: 0))
  sofa_coagulation:
    label: SOFA, coagulation
    value: "bands(min(platelets, 24h), < 20: 4, < 50: 3, < 100: 2, < 150: 1, else: 0)"
  sofa_liver:
    label: SOFA, liver
    value: "bands(max(bilirubin, 24h), < 1.2: 0, < 2: 1, < 6: 2, < 12: 3, else: 4)"
  # An infusion that ended in the day's first hour did not run for the hour that the paper asks.
  sofa_cardiovascular:
    label: SOFA, cardiovascular
    value: >-
      greatest(sofa_infusions, max(sofa_infusions, 23h), ago(sofa_infusions, 23h),
               bands(min(any_mean_bp, 24h), < 70: 1, else: 0))
  sofa_cns:
    label: SOFA, central nervous system
    value: "bands(min(tested_gcs, 24h), < 6: 4, < 10: 3, < 13: 2, < 15: 1, else: 0)"
  sofa_renal:
    label: SOFA, renal
    value: >-
      greatest(bands(max(creatinine, 24h), < 1.2: 0, < 2: 1, < 3.5: 2, < 5: 3, else: 4),
               bands(min(daily_urine, 24h), < 200: 4, < 500: 3, else: 0))

  # Rates are in mcg/kg/min. A drug whose rate is not known earns the least that any rate of it would.
  sofa_infusions:
    label: SOFA points for the infusions that are running
    value: >-
      cases(rate(dopamine) > 15 or rate(epinephrine) > 0.1 or rate(norepinephrine) > 0.1: 4,
            rate(dopamine) > 5 or rate(epinephrine) > 0 or rate(norepinephrine) > 0
              or administered(norepinephrine, 1s): 3,
            rate(dopamine) > 0 or rate(dobutamine) > 0 or administered(dopamine, 1s) or administered(dobutamine, 1s): 2)

  oxygenation:
    label: PaO2 / FiO2, with an FiO2 of the last 4 hours
    unit: mmHg
    value: each(pao2, pao2 / coalesce(last(gas_fio2, 1s), last(fio2, 4h + 1s)))
  supported_oxygenation:
    label: PaO2 / FiO2 on a ventilator or a pressure mask
    unit: mmHg
    value: "each(oxygenation, cases(ventilated or on_pressure_mask: oxygenation))"
  # Scaled to 24 hours, where the volumes were collected over about a day.
  daily_urine:
    label: Urine output in a day
    unit: mL
    value: >-
      each(urine_output, cases(22 <= daily_urine_period <= 30: 24 * sum(urine_output, 23h + 1s) / daily_urine_period))
  daily_urine_period:
    unit: h
    value: coalesce(23 + ago(hours_since(urine_output), 23h + 1s), hours_in_stay)
  # Severity scores ask for the coma score without sedation. One whose verbal part could not be tested, as with a tube,
  # is therefore left out. A total that comes with no parts has to be taken as it is.
  tested_gcs:
    label: Glasgow coma score, fully tested
    unit: points
    value: >-
      pool(each(gcs_verbal, gcs_verbal + last(gcs_eye, 6h) + last(gcs_motor, 6h)),
           each(gcs, cases(missing(last(gcs_motor, 1s)) or measured(last(gcs_verbal, 1s)): gcs)))

  # The next dose of a running course shows no new suspicion.
  antibiotic_started:
    label: An antibiotic was ordered, or given after two days without any
    value: >-
      cases(ordered(antibiotic, 1s) or count("antibiotic", 1s) > 0 and ago(count("antibiotic", 48h), 1s) == 0: 1)
  # These hold from the last of their parts on, since nobody could know of them sooner, and for about a day.
  suspected_infection:
    label: Suspected infection
    citation: >-
      Seymour et al., JAMA 2016;315:762-74. An antibiotic within 72 hours after a culture, or a culture within 24 hours
      after an antibiotic.
    value: >-
      max(count(antibiotic_started, 1s) > 0 and count("culture", 72h + 1s) > 0
          or count("culture", 1s) > 0 and count(antibiotic_started, 24h + 1s) > 0, 24h) > 0
  sepsis3:
    label: Sepsis-3
    citation: >-
      Singer et al., JAMA 2016;315:801-10. A SOFA of 2 or more, from a baseline taken as 0, between 48 hours before and
      24 hours after the first of the culture and the antibiotic.
    value: >-
      0 <= round(hours_since_culture_with_sofa - hours_since(antibiotic_started, 24h), 2) <= 72
      or 0 <= round(hours_since_antibiotic_with_sofa - hours_since("culture", 24h), 2) <= 24
  hours_since_culture_with_sofa:
    label: Time since the last culture that had a SOFA of 2 near it
    value: hours_since(sofa_after_culture, 96h) + last(sofa_after_culture, 96h)
  hours_since_antibiotic_with_sofa:
    label: Time since the last antibiotic that had a SOFA of 2 near it
    value: hours_since(sofa_after_antibiotic, 48h) + last(sofa_after_antibiotic, 48h)
  # Each has a reading whenever it is seen that the event has such a SOFA: the hours since the event.
  sofa_after_culture:
    unit: h
    value: >-
      cases(sofa_in_stay >= 2 or count("culture", 1s) > 0 and max(sofa_in_stay, 48h + 1s) >= 2:
        hours_since("culture", 24h + 1s))
  sofa_after_antibiotic:
    unit: h
    value: >-
      cases(sofa_in_stay >= 2 or count(antibiotic_started, 1s) > 0 and max(sofa_in_stay, 48h + 1s) >= 2:
        hours_since(antibiotic_started, 24h + 1s))
  # Outside a stay, the record has too few of its components.
  sofa_in_stay: {value: "cases(measured(hours_in_stay): sofa)"}
