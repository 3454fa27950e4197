"""The process from which local mode forks its Python workers. It imports once what each would import itself."""

import gc
import importlib
import sys

_PRELOADED = ("numpy", "pandas", "pyarrow.compute", "pyarrow.csv", "pyarrow.fs", "pyarrow.parquet", "pyspark.worker")


def main() -> None:
    # Spark puts zipped copies of its Python code first, which have to be compiled anew at every start.
    sys.path[:] = [entry for entry in sys.path if not entry.endswith(("pyspark.zip", "-src.zip", ".jar"))]
    if sys.platform == "linux":  # Elsewhere, system libraries do not survive a fork.
        for module in _PRELOADED:
            importlib.import_module(module)
        # Spark collects garbage after every task, which would otherwise walk all these modules each time.
        gc.freeze()
    importlib.import_module("pyspark.daemon").manager()


if __name__ == "__main__":
    main()
