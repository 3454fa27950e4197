# ILLUSTRATIVE. Rules for daily home monitoring in heart failure, to show the format.
# They are model-written, no clinician has reviewed them, and they are not those of any product.
# Put your own service's thresholds here before you draw conclusions.
#
# Levels run from 1 (normal) to 8 (emergency). From 4 up, the care team is contacted.
# An incident's level is the highest among the rules that fire.
format_version: 1
name: Heart failure at home
illustrative: true

rules:
  - name: Weight creeping up
    level: 2
    when: {variable: weight, rise_within: 3 days, at_least: 1.5 kg}

  - name: One symptom
    level: 3
    when:
      any: &symptoms
        - symptom: breathless
        - symptom: breathless_at_night
        - symptom: swollen_ankles
        - symptom: light_headed
        - symptom: tired

  - name: Fast weight gain
    level: 4
    when:
      any:
        - {variable: weight, rise_within: 3 days, at_least: 2 kg}
        - {variable: weight, rise_within: 7 days, at_least: 2.5 kg}

  - name: Fast weight loss
    level: 4
    when: {variable: weight, fall_within: 3 days, at_least: 2.5 kg}

  # A patient_limit replaces the threshold for the patients who have it in the file alerts.limits.
  - name: Low blood pressure
    level: 4
    when: {variable: systolic_bp, below: 90 mmHg, patient_limit: systolic_low}

  - name: High blood pressure
    level: 4
    when:
      any:
        - {variable: systolic_bp, above: 160 mmHg, patient_limit: systolic_high}
        - {variable: diastolic_bp, above: 100 mmHg}

  - name: Slow or fast pulse
    level: 4
    when:
      any:
        - {variable: heart_rate, below: 50 /min, patient_limit: pulse_low}
        - {variable: heart_rate, above: 110 /min, patient_limit: pulse_high}

  - name: Several symptoms
    level: 5
    when: {any: 2, of: *symptoms}

  - name: Weight gain with symptoms
    level: 6
    when:
      all:
        - rule: Fast weight gain
        - rule: One symptom

  - name: Low blood pressure and light-headed
    level: 7
    when:
      all:
        - rule: Low blood pressure
        - symptom: light_headed

  - name: Fainting or chest pain
    level: 8
    when:
      any:
        - symptom: fainted
        - symptom: chest_pain
