# task:                       # with none: the stay's outcome, predicted once, at the cutoff
#   at: {every: 6h, from: 12h}
#   where: [age >= 18]
#   outcome: {when: creatinine >= 2.0, within: 48h}
# features:                   # your own, as the table `features`; the models read them too
#   peak_lactate: max(lactate, 24h)
cohort:
  # cutoff_hours: 48          # inputs come from before this hour of the stay
  # min_hours: 48             # the shortest stay
  # first_stay_only: true
  # presets: [benchmark]      # benchmark, asthma, or both

split:
  # test_fraction: 0.2        # of patients

bins:
  # method: sd                # sd, sax or td4c, for concepts with no normal range

triplets:
  # min_count: 10             # a triplet needs more instances than this
  # min_patients: 10
  # max_gap: 24               # the most hours between an event and each reading
  # instances: [{event: furosemide, concept: potassium}]   # lists them in triplet_instances

tensors:
  # concepts: 42              # the top so many, `filtered`, or a list
  # subset: labs              # labs, labs+demo, labs+demo+events, labs+demo+events+triples

models:
  # train: [default, additive, xgboost, logistic]
  # race: false               # whether race is an input of the default and additive models

experiments:                  # the paper's grid, run by `tercet experiments`
  # preset: quick             # or full

# review: review.csv          # the clinician's decisions; `tercet review` writes it

concepts:                     # additions to the dictionary; `tercet concepts` suggests them
  # potassium: {aliases: [Kalium], normal: [3.5, 5.0]}
