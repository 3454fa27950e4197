"""The study as far as its cohort.

spark-submit jobs/cohort.py STUDY
"""

import sys

from tercet.cli.main import main

main(["run", *sys.argv[1:], "--until", "cohort"])
