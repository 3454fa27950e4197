# A patient is positive who meets at least this ratio of the conditions. A missing value meets none.
# You may change `conditions` and `matching_ratio` here (post-mode): nothing is then fitted again.
format_version: 1
target: the outcome
conditions:
- glucose_mean_24h > 130
- heart_rate_mean > 99
- potassium_highest_24h > 5
- potassium_mean_24h > 4.28
- ward = surgical
matching_ratio: 40%

# Tercet keeps the rest.
training: 8095b785c0169d7d
history:
- version: 1
  mode: pre
  change: discovered
  who: ''
  when: ''
  follows: null
  conditions: [glucose_mean_24h > 130, heart_rate_mean > 99, potassium_highest_24h > 5, potassium_mean_24h > 4.28]
  matching_ratio: 50%
- version: 2
  mode: in
  change: added ward = surgical
  who: model-labelled
  when: '2027-01-01T00:20:24Z'
  follows: 1
  conditions: [glucose_mean_24h > 130, heart_rate_mean > 99, potassium_highest_24h > 5, potassium_mean_24h > 4.28, ward = surgical]
  matching_ratio: 60%
- version: 3
  mode: post
  change: set the ratio to at least 2 of 5
  who: model-labelled
  when: '2027-01-01T00:20:24Z'
  follows: 2
  conditions: [glucose_mean_24h > 130, heart_rate_mean > 99, potassium_highest_24h > 5, potassium_mean_24h > 4.28, ward = surgical]
  matching_ratio: 40%
