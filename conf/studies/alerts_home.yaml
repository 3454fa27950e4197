alerts:
  period: day                 # or hour, or 4 hours
  # readings_until: "12:00"   # only each morning's readings count
  rules: rules.yaml           # an illustration: put your own there; `tercet review` edits its thresholds
  # limits: limits.csv        # patients' own limits: patient_id, limit, value, unit, from
  # alert_column: alert       # a measurement that holds your existing alerts, in place of rules

  labels:                     # which incidents needed an alert: one of events, file and column
    events: [outcome]         # the stay's own; or events by name, such as [admission, emergency visit, death]
    horizon: 3 days
    # file: adjudication.csv  # patient_id or stay_id, date, label
    # column: deteriorated    # a measurement that holds 1 or 0
    # unlisted: unknown       # or negative, where the file or column gives only the true incidents

  inputs:
    # vitals: [weight, systolic_bp, heart_rate]   # by default, the variables of the rules
    # windows: [2 weeks]      # summaries beyond the two periods before
    # leave_out: [nurse_call] # whatever records the outcome itself

  # never_silence: 8          # rule alerts from this level up always stand
  training:
    # positives_per_negative: 0.75
    # trials: 6
    # distributed: true       # by default, only when the sample is too large for the driver
