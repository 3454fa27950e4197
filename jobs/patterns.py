"""Label the rows of a patterns study, take their variables, and discover its checklist.

spark-submit jobs/patterns.py STUDY
"""

import sys

from tercet.cli.main import main

main(["run", *sys.argv[1:]])
