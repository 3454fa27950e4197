alerts:
  period: hour
  rules: rules.yaml           # SIRS, as a start; `tercet review` edits its thresholds
  # alert_column: ews_alert   # a measurement that holds your existing alerts, in place of rules

  labels:                     # which incidents needed an alert: one of events, file and column
    events: [outcome]         # the stay's own, which is death in hospital; or events by name
    horizon: 48 hours
    # file: adjudication.csv  # stay_id, time or period, label

  inputs:
    vitals: [heart_rate, spo2, temperature, systolic_bp, diastolic_bp, respiratory_rate]
    windows: [12 hours]
    events_within: 24 hours   # how long a drug or procedure counts as current
    # leave_out: [norepinephrine]

  # never_silence: 8          # rule alerts from this level up always stand
  training:
    # positives_per_negative: 0.75
    # trials: 6
    # distributed: true       # by default, only when the sample is too large for the driver
