"""A study of the alerts method: incidents, the model and its report.

spark-submit jobs/alerts.py STUDY [--until incidents]
"""

import sys

from tercet.cli.main import main

main(["run", *sys.argv[1:]])
