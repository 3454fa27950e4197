# A patient is positive who meets at least this ratio of the conditions. A missing value meets none.
# You may change `conditions` and `matching_ratio` here (post-mode): nothing is then fitted again.
format_version: 1
target: AKI
conditions:
- Age > 55
- Creatinine > 1.02
- Creatinine > 1.15
- Diabetes = yes
- Access = femoral
matching_ratio: 40%

# Tercet keeps the rest.
training: d2d6e918bb361cd3
history:
- version: 1
  mode: pre
  change: discovered
  who: ''
  when: ''
  follows: null
  conditions: [Age > 55, Creatinine > 1.02, Creatinine > 1.15, Diabetes = yes]
  matching_ratio: 75%
- version: 2
  mode: in
  change: added Access = femoral
  who: model-labelled
  when: '2027-01-01T00:20:21Z'
  follows: 1
  conditions: [Age > 55, Creatinine > 1.02, Creatinine > 1.15, Diabetes = yes, Access = femoral]
  matching_ratio: 60%
- version: 3
  mode: post
  change: set the ratio to at least 2 of 5
  who: model-labelled
  when: '2027-01-01T00:20:21Z'
  follows: 2
  conditions: [Age > 55, Creatinine > 1.02, Creatinine > 1.15, Diabetes = yes, Access = femoral]
  matching_ratio: 40%
