# Symptoms and device events that a patient reports from home: 1 is yes and 0 is no.
# Model-compiled; no clinician has reviewed it. docs/concepts.md explains the fields.
format_version: 1

fainted:
  label: Fainted
  plausible: [0, 1]
  words: &yes_or_no {"yes": 1, "y": 1, "true": 1, "no": 0, "n": 0, "false": 0}

chest_pain:
  label: Chest pain
  plausible: [0, 1]
  words: *yes_or_no

breathless:
  label: Breathless
  plausible: [0, 1]
  words: *yes_or_no

breathless_at_night:
  label: Breathless at night
  plausible: [0, 1]
  words: *yes_or_no

swollen_ankles:
  label: Swollen ankles
  plausible: [0, 1]
  words: *yes_or_no

light_headed:
  label: Light-headed
  plausible: [0, 1]
  words: *yes_or_no

palpitations:
  label: Palpitations
  plausible: [0, 1]
  words: *yes_or_no

tired:
  label: Tired
  plausible: [0, 1]
  words: *yes_or_no

defibrillator_shock:
  label: Defibrillator shock
  plausible: [0, 1]
  words: *yes_or_no
