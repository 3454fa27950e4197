format_version: 1
description: A stay of more than 7 days, predicted once, 24 hours into it.
at: {after: 24h}
outcome: {when: length_of_stay > 7d}
comparators: {sapsii: sapsii, sofa: sofa}
