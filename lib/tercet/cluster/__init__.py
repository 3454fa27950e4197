"""Running on a Spark cluster: what is shipped to it, the spark-submit command, and a small cluster to try."""
