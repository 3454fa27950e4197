format_version: 1
synthetic: true
method: triplets
output: out
spark: {buckets: 1}
source: {kind: mimic3, path: ../mimic3}
triplets: {min_count: 5, min_patients: 5}
tensors: {concepts: 4}
models: {train: [default, xgboost], folds: 3, bootstrap: 100, xgboost: {trees: 20}}
