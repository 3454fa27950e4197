"""The training sample left in the cluster, and fitted with `xgboost.spark`."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import xgboost
from pyspark.sql import DataFrame, functions
from xgboost.spark import SparkXGBClassifier

from tercet.alerts.training import EarlyStopping
from tercet.models.distributed import quiet


@dataclass(frozen=True)
class SparkSample:
    """`rows` has `inputs`, `label` and `fold`."""

    rows: DataFrame
    folds: int
    workers: int

    def _model(self, rows: DataFrame, parameters: dict[str, Any], rounds: int, **options: Any) -> Any:
        estimator = SparkXGBClassifier(
            features_col="inputs", num_workers=self.workers, n_estimators=rounds, verbose=False, **parameters, **options
        )
        with quiet():
            return estimator.fit(rows)

    def fit(self, parameters: dict[str, Any], rounds: int, columns: Sequence[int] | None = None) -> xgboost.Booster:
        rows = self.rows
        if columns is not None:
            chosen = functions.transform(functions.lit(list(columns)), lambda place: functions.get("inputs", place))
            rows = rows.withColumn("inputs", chosen)
        booster: xgboost.Booster = self._model(rows, parameters, rounds).get_booster()
        return booster

    def cross_fit(self, parameters: dict[str, Any], rounds: int, stopping: EarlyStopping) -> list[xgboost.Booster]:
        """The folds take turns here, so each runs to the last round and the stopping is applied afterwards."""
        models = [
            self._model(
                self.rows.withColumn("held", functions.col("fold") == fold),
                parameters,
                rounds,
                validation_indicator_col="held",
            )
            for fold in range(self.folds)
        ]
        curves = (model.training_summary.validation_objective_history["auc"] for model in models)
        for aucs in zip(*curves, strict=True):
            if stopping.stops_after(aucs):
                break
        return [model.get_booster() for model in models]
