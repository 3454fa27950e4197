format_version: 1
concepts:
  glucose:
    edges: [90.0, 140.0, 180.0]
    who: model-labelled
    when: '2027-01-01T00:20:19Z'
