format_version: 1
description: Death in hospital, predicted once, 24 hours into the stay.
at: {after: 24h}
outcome: {when: death_in_hospital}
comparators: {sapsii: sapsii, oasis: oasis}
