# The systemic inflammatory response syndrome (SIRS): an alert when two or more of four criteria are met.
# Model-compiled; no clinician has reviewed it. The criterion of over 10% immature neutrophils is left out.
format_version: 1
name: SIRS
carry_forward: true  # The last value stands until the next one, for the rest of the stay.

rules:
  - name: Fever or hypothermia
    level: 2
    when:
      any:
        - {variable: temperature, above: 38 °C}
        - {variable: temperature, below: 36 °C}

  - name: Fast pulse
    level: 2
    when: {variable: heart_rate, above: 90 /min}

  - name: Fast breathing
    level: 2
    when:
      any:
        - {variable: respiratory_rate, above: 20 /min}
        - {variable: paco2, below: 32 mmHg}

  - name: High or low white cells
    level: 2
    when:
      any:
        - {variable: white_cells, above: 12 K/uL}
        - {variable: white_cells, below: 4 K/uL}

  - name: Two or more SIRS criteria
    level: 4
    when:
      any: 2
      of: &criteria
        - rule: Fever or hypothermia
        - rule: Fast pulse
        - rule: Fast breathing
        - rule: High or low white cells

  - name: Three or more SIRS criteria
    level: 5
    when: {any: 3, of: *criteria}

  - name: All four SIRS criteria
    level: 6
    when: {all: *criteria}
