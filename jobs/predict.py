"""Score new stays with a saved model.

spark-submit jobs/predict.py STUDY DATA --to TARGET [--model NAME]
"""

import sys

from tercet.cli.main import main

main(["predict", *sys.argv[1:]])
