"""Settings of the triplets method's models and of `tercet experiments`."""

from typing import Literal

from pydantic import Field, PositiveInt

from tercet.study.section import SettingsGroup
from tercet.study.triplets import Subset

ModelName = Literal["default", "additive", "xgboost", "logistic"]
Family = Literal["logistic", "boosting", "network", "knn", "knn_weighted"]


class XgboostSettings(SettingsGroup):
    """XGBoost on the hourly tensor."""

    engine: Literal["auto", "local", "spark"] = Field(
        "auto",
        description="Train in one process, or on all of Spark's task slots. auto decides by data size and master.",
    )
    workers: int | None = Field(None, ge=1, description="Distributed workers; by default one for each task slot.")
    trees: int = Field(150, ge=1, le=100_000, description="Boosting rounds.")
    depth: int = Field(3, ge=1, le=16, description="Depth of each tree.")
    rate: float = Field(0.07, gt=0, le=1, description="Learning rate.")


class ModelSettings(SettingsGroup):
    """What the `train` stage fits and how it is judged."""

    train: tuple[ModelName, ...] | None = Field(
        None,
        min_length=1,
        description="Models to fit. default and additive read summaries of a stay; xgboost and logistic read the "
        "hourly tensor. Left out: all four, without logistic where it would not fit in memory; and only the first two "
        "where stays have several rows.",
    )
    summaries: bool = Field(
        True, description="Give the default and additive models Tercet's own inputs, beside the study's `features`."
    )
    race: bool = Field(False, description="Give the default and additive models race as an input.")
    folds: int = Field(5, ge=2, le=50, description="Folds by patient that choose and calibrate the default model.")
    bootstrap: int = Field(500, ge=20, le=100_000, description="Resamples of patients behind each interval.")
    memory_gb: float | None = Field(
        None, gt=0, description="Memory that a trainer in one process may use; by default half of the machine's."
    )
    xgboost: XgboostSettings = Field(XgboostSettings.model_validate({}), description="XGBoost on the hourly tensor.")


class ExperimentSettings(SettingsGroup):
    """The grid of the paper's study."""

    preset: Literal["quick", "full"] = Field(
        "quick", description="quick searches 3 settings a model with short fits; full searches more, with longer fits."
    )
    folds: int = Field(10, ge=2, le=50, description="Folds by patient of the search.")
    families: tuple[Family, ...] = Field(
        ("logistic", "boosting", "network", "knn", "knn_weighted"), min_length=1, description="Kinds of model."
    )
    top_k: tuple[PositiveInt, ...] = Field(
        (2, 4, 8, 16, 32), description="Numbers of top concepts to try beside the baseline, which has all of them."
    )
    subsets: tuple[Subset, ...] = Field(
        ("labs", "labs+demo", "labs+demo+events", "labs+demo+events+triples"),
        min_length=1,
        description="Data subsets tried on the baseline's and the filtered concepts.",
    )
    rank_by: Literal["paper", "mi", "weight"] = Field(
        "paper",
        description="What orders the concepts for top_k: summed MI, or their weight in the baseline model. "
        "paper takes MI for logistic regression and weight for boosting and the network.",
    )
