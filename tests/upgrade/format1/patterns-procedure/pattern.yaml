# A patient is positive who meets at least this ratio of the conditions. A missing value meets none.
# You may change `conditions` and `matching_ratio` here (post-mode): nothing is then fitted again.
format_version: 1
target: acute kidney injury
conditions:
- creatinine <= 0.92
- heart_rate > 78
- systolic_bp <= 123
- urea_nitrogen > 31
- sex = female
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
  conditions: [creatinine <= 0.92, heart_rate > 78, systolic_bp <= 123, urea_nitrogen > 31]
  matching_ratio: 50%
- version: 2
  mode: in
  change: added sex = female
  who: model-labelled
  when: '2027-01-01T00:20:26Z'
  follows: 1
  conditions: [creatinine <= 0.92, heart_rate > 78, systolic_bp <= 123, urea_nitrogen > 31, sex = female]
  matching_ratio: 40%
- version: 3
  mode: post
  change: set the ratio to at least 2 of 5
  who: model-labelled
  when: '2027-01-01T00:20:26Z'
  follows: 2
  conditions: [creatinine <= 0.92, heart_rate > 78, systolic_bp <= 123, urea_nitrogen > 31, sex = female]
  matching_ratio: 40%
