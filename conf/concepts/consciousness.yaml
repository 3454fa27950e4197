# Coma, sedation and delirium scales.
# Model-compiled; no clinician has reviewed it. docs/concepts.md explains the fields.
format_version: 1

gcs:
  label: Glasgow coma score
  unit: points
  plausible: [3, 15]
  normal: [15, 15]
  aliases: [GCS total, Glasgow coma scale, Glasgow coma, total GCS]
  items:
    mimic3: {198: GCS Total}
    loinc: [9269-2]
    physionet2012: [GCS]
    clif: [gcs_total]
    eicu: ["Glasgow coma score: GCS Total", Score (Glasgow Coma Scale)]
    omop: [3032652]

gcs_eye:
  label: Coma score, eyes
  unit: points
  plausible: [1, 4]
  normal: [4, 4]
  words: {Spontaneously: 4, To Speech: 3, To Pain: 2, None: 1}
  aliases: [GCS eye opening, Glasgow coma score eye opening, Glasgow coma scale eye, eye opening]
  items:
    mimic: {220739: GCS - Eye Opening}
    mimic3: {184: Eye Opening}
    loinc: [9267-6]
    clif: [gcs_eye]
    eicu: ["Glasgow coma score: Eyes"]
    omop: [3016335]

gcs_verbal:
  label: Coma score, verbal
  unit: points
  plausible: [1, 5]
  normal: [5, 5]
  words: {Oriented: 5, Confused: 4, Inappropriate Words: 3, Incomprehensible sounds: 2, No Response: 1,
    No Response-ETT: null, 1.0 ET/Trach: null, not testable: null}
  aliases: [GCS verbal response, Glasgow coma score verbal, Glasgow coma scale verbal, best verbal response,
    verbal response]
  items:
    mimic: {223900: GCS - Verbal Response}
    mimic3: {723: Verbal Response}
    loinc: [9270-0]
    clif: [gcs_verbal]
    eicu: ["Glasgow coma score: Verbal"]
    omop: [3009094]

gcs_motor:
  label: Coma score, motor
  unit: points
  plausible: [1, 6]
  normal: [6, 6]
  words: {Obeys Commands: 6, Localizes Pain: 5, Flex-withdraws: 4, Abnormal Flexion: 3, Abnormal extension: 2,
    No response: 1}
  aliases: [GCS motor response, Glasgow coma score motor, Glasgow coma scale motor, best motor response, motor response]
  items:
    mimic: {223901: GCS - Motor Response}
    mimic3: {454: Motor Response}
    loinc: [9268-4]
    clif: [gcs_motor]
    eicu: ["Glasgow coma score: Motor"]
    omop: [3008223]

rass:
  label: Richmond agitation-sedation scale
  unit: points
  plausible: [-5, 4]
  words: {Combative: 4, Very agitated: 3, Agitated: 2, Restless: 1, Alert and calm: 0, Drowsy: -1, Light sedation: -2,
    Moderate sedation: -3, Deep sedation: -4, Unarousable: -5}
  aliases: [RASS score, Richmond-RAS scale]
  items:
    mimic: {228096: Richmond-RAS Scale}
    clif: [rass]
    omop: [36684829]

riker_sas:
  label: Riker sedation-agitation scale
  unit: points
  plausible: [1, 7]
  words: {Unarousable: 1, Very Sedated: 2, Sedated: 3, Calm/Cooperative: 4, Agitated: 5, Very Agitated: 6,
    Dangerous Agitation: 7, Danger Agitation: 7}
  aliases: [Riker-SAS scale]
  items:
    mimic: {223753: Riker-SAS Scale}
    mimic3: {1337: Riker-SAS Scale}
    omop: [21494989]

# 0 alert, 1 confused, 2 responds to voice, 3 responds to pain, 4 unresponsive.
avpu:
  label: Level of consciousness
  unit: points
  plausible: [0, 4]
  words: {A: 0, Alert: 0, C: 1, Confused: 1, New confusion: 1, V: 2, Voice: 2, Verbal: 2, Arouse to Voice: 2,
    Lethargic: 2, P: 3, Pain: 3, Arouse to Pain: 3, Arouse to Stimulation: 3, Arouse to Stimul: 3, U: 4,
    Unresponsive: 4, Awake/Unresponsive: 4, Sleeping: null, Dozing Intermit: null, Sedated: null, Paralytic Med: null,
    Other/Remarks: null}
  aliases: [ACVPU, AVPU score, AVPU scale]
  items:
    mimic: {226104: Level of Consciousness}
    mimic3: {432: Level of Conscious}
    loinc: [67775-7]

delirium:
  label: Delirium on CAM-ICU (1 = yes)
  plausible: [0, 1]
  words: {Negative: 0, "no": 0, Positive: 1, "yes": 1, UTA: null, Unable to assess: null}
  aliases: [CAM-ICU, delirium assessment]
  items:
    mimic: {228332: Delirium assessment}
