description: Every loss and oddity in the source, by table and by concept. The large ones are the notes that check, run, predict and the report show.
columns:
  source_table: {type: string, comment: "The table in the source; null for a finding on a concept, or on the stays."}
  concept: {type: string, comment: "The concept, over all tables; null for other findings."}
  finding: {type: string, required: true, comment: "Why rows were left out, or what is odd in rows that were used."}
  left_out: {type: boolean, required: true, comment: Whether the rows were left out.}
  rows: {type: long, required: true, comment: "How many rows, or stays."}
  of_rows: {type: long, required: true, comment: "Out of how many: the rows that were meant to be used, those that were used for an oddity, or all for a routine reason."}
  remedy: {type: string, comment: What to check or change.}
  noted: {type: boolean, required: true, comment: Whether it was large enough for a note.}
