description: Which kinds of event each site records, judged from training stays. Where a site has none of a kind, inputs from that kind are missing, not 0.
columns:
  site: {type: string, required: true, comment: The site; empty where the source names none.}
  kind: {type: string, required: true, comment: A kind of event that some site records.}
  stays: {type: long, required: true, comment: "The site's training stays."}
  stays_with_events: {type: long, required: true, comment: Those with an event of this kind.}
