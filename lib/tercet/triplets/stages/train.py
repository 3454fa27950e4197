"""The stage `train`: fits and saves the models, and judges them on the test patients."""

import json
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import groupby
from typing import Any, get_args

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tercet.evaluation.profile import PROFILE, Profile, Spread
from tercet.evaluation.tables import Row
from tercet.models.blend import Additive
from tercet.models.estimators import to_files
from tercet.models.reasons import sum_by
from tercet.models.saved import SUFFIX, SavedModel
from tercet.models.shapes import shape_rows
from tercet.pipeline.context import Context
from tercet.pipeline.judging import Judge
from tercet.pipeline.profiling import write_profiles
from tercet.report.performance import comparator_name
from tercet.report.results import Results
from tercet.store.workers import Outputs
from tercet.study.models import ModelName
from tercet.timelines.rows import ROW_KEYS, TaskRows
from tercet.triplets.stages import trainers
from tercet.triplets.stages.card import DESCRIPTIONS, mix_in_words, model_card, stays_in_words
from tercet.triplets.stages.preparation import preparation
from tercet.triplets.stages.scorer import Scorer
from tercet.triplets.stages.training_rows import RowSample, Size, training_size

_TABLES = ("trained_models", "model_selection", "importance", "importance_by_hour", "additive_shapes", "concept_shapes")
_ON_SUMMARIES = ("default", "additive")
_EXPLAINED_ROWS = 1000
_WHOLE_STAY = -1
_RELIED_ON = 0.01
"""The share of all importance from which a broken concept makes a risk unreliable."""


def _fit(context: Context, prepared: dict[str, Any], size: Size) -> Iterator[trainers.Trained]:
    usual = get_args(ModelName) if context.run.facts("cohort")["one_row_a_stay"] else _ON_SUMMARIES
    names = [name for name in get_args(ModelName) if name in (context.study.models.train or usual)]
    on_summaries = [name for name in names if name in _ON_SUMMARIES]
    is_spread = trainers.tensor_models_that_fit(context, [name for name in names if name not in on_summaries], size)
    yield from trainers.summary_models(context, on_summaries, prepared, size)
    if is_spread:
        yield from trainers.tensor_models(context, is_spread, prepared, size)


def _sizes(scorer: Scorer, x: np.ndarray) -> Iterator[pa.Table]:
    """The summed size of each concept's contribution, over the whole stay and in each hour."""
    contributions = scorer.estimator.contributions(x)
    keyings = [[(column.concept, column.label, _WHOLE_STAY) for column in scorer.columns]]
    if scorer.columns[0].hour is not None:
        keyings.append([(column.concept, column.label, column.hour or 0) for column in scorer.columns])
    for keys in keyings:
        concept, label, hour = zip(*dict.fromkeys(keys), strict=True)
        size = np.abs(sum_by(contributions, keys)[0]).sum(axis=0, dtype=np.float64)
        yield pa.table(
            {"model": [scorer.name] * len(size), "concept": concept, "label": label, "hour": hour, "size": size}
        )


def _apply(scorers: Sequence[Scorer], judge: Judge, explained: RowSample, batch: TaskRows) -> Outputs:
    """Risks for test rows, and risks and contributions in a sample of training rows."""
    rows = explained.of(batch) if batch.is_training else batch.labelled()
    risks: dict[str, list[np.ndarray]] = {scorer.name: [] for scorer in scorers}
    for _, group in groupby(scorers, lambda scorer: scorer.name in _ON_SUMMARIES):
        with_same_inputs = list(group)
        for _, x in with_same_inputs[0].batches(rows):
            for scorer in with_same_inputs:
                risks[scorer.name].append(scorer.probability(x))
                yield from (("sizes", sizes) for sizes in _sizes(scorer, x)) if batch.is_training else ()
    if not len(rows):
        return
    joined = {name: np.concatenate(parts) for name, parts in risks.items()}
    if batch.is_training:
        yield from ((f"risks of {name}", pa.table({"risk": own})) for name, own in joined.items())
    else:
        yield "tested", judge.rows(rows, joined)
        keys = rows.table().select([*ROW_KEYS, "outcome"])
        for name, risk in joined.items():
            yield (
                "predictions",
                keys.append_column("model", pa.repeat(name, len(keys))).append_column("probability", [risk]),
            )


def _importance(name: str, sizes: pa.Table, stays: int) -> dict[str, list[Row]]:
    own = sizes.filter(pc.equal(sizes["model"], name)).sort_by([("size", "descending"), ("concept", "ascending")])
    rows = [{**row, "importance": row["size"] / stays} for row in own.to_pylist()]
    whole = [row for row in rows if row["hour"] == _WHOLE_STAY]
    rank = {row["concept"]: place for place, row in enumerate(whole)}
    hourly = sorted(
        (row for row in rows if row["hour"] != _WHOLE_STAY), key=lambda row: (rank[row["concept"]], row["hour"])
    )
    return {"importance": whole, "importance_by_hour": hourly}


def _selection(trained: trainers.Trained) -> list[Row]:
    if not (fitted := trained.selection):
        return []
    return [
        {
            "candidate": mix_in_words(trained.name, mix.share),
            "folds": fitted.folds,
            "auroc": mix.auroc,
            "log_loss": mix.log_loss,
            "chosen": mix == fitted.chosen,
        }
        for mix in sorted(fitted.tried, key=lambda mix: mix.share)
    ]


def _in_words(figure: Mapping[str, Any]) -> str:
    if figure["value"] is None:
        return "cannot be estimated"
    interval = "" if figure["low"] is None else f" ({figure['low']:.3f} to {figure['high']:.3f})"
    return f"{figure['value']:.3f}{interval}"


def _beside(row: Mapping[str, Any], synthetic: bool) -> str:
    """A row of `comparisons`, in words."""
    theirs, gain = (
        _in_words({"value": row[name], "low": row[f"{name}_low"], "high": row[f"{name}_high"]})
        for name in ("comparator_auroc", "difference")
    )
    name = f"{comparator_name(row)}{' (synthetic)' if synthetic else ''}"
    rows = f"the {row['rows']:,} rows that have it"
    return f"Comparator {name}: AUROC {theirs} on {rows}; {row['model']} minus it: {gain}"


def _overview(trained: trainers.Trained, model: SavedModel, results: Results) -> Row:
    used, tested, cases = trained.estimator.used(), results.counts["rows"], results.counts["cases"]
    names = {"auroc": "AUROC", "average_precision": "Average precision", "calibration_slope": "Calibration slope"}
    figures = {label: results.shown(model.name, metric).text for metric, label in names.items()}
    return {
        "description": DESCRIPTIONS[trained.name],
        "engine": trained.engine,
        "inputs": len(used),
        "inputs_used": used.sum(),
        "train_stays": trained.size.rows,
        "train_cases": trained.size.cases,
        "test_stays": tested,
        "test_cases": cases,
        "calibrated": bool(trained.selection and trained.selection.folds),
        "card": json.dumps({**model.card, "Test patients": {"Rows": stays_in_words(tested, cases), **figures}}),
    }


def _with_profile(
    model: SavedModel, profile: Profile | None, scorer: Scorer, importance: Sequence[Row], risks: np.ndarray
) -> SavedModel:
    """With what `predict` sets new data beside."""
    if profile is None:
        return model
    least = _RELIED_ON * sum(row["importance"] for row in importance)
    relied_on = {
        name for row in importance if row["importance"] > least for name in scorer.made_of.get(row["concept"], ())
    }
    own = profile.model_copy(update={"risk": Spread.of(risks), "relied_on": sorted(relied_on)})
    return replace(model, state={**model.state, PROFILE: own.model_dump(mode="json")})


def run(context: Context) -> None:
    study, size, prepared = context.study, training_size(context), preparation(context)
    folder, fitted, scorers = context.folder("models"), [], []
    for trained in _fit(context, prepared, size):
        model = SavedModel("triplets", trained.name, prepared, trained.state, to_files(trained.estimator))
        # Read back, so that the figures are those of the file that `predict` will use.
        scorers.append(Scorer.of(SavedModel.from_bytes(model.to_bytes())))
        fitted.append((trained, replace(model, card=model_card(study, trained, scorers[-1].columns))))

    names = [scorer.name for scorer in scorers]
    explained = RowSample(_EXPLAINED_ROWS / size.rows, study.seed, whole_patients=False)
    judge = Judge.of(study, context.run)
    work = partial(_apply, scorers, judge, explained)
    found = context.map_rows(work, ["predictions"], sums={"sizes": ("model", "concept", "label", "hour")})
    tested = judge.gathered(found.pop("tested", None), names)
    judged = judge.tables(tested, names)
    for table, own_rows in judged.items():
        context.write(table, own_rows)

    profile = write_profiles(context)
    results, headline = Results(judged, {name: name for name in names}), []
    tables: dict[str, list[Row]] = defaultdict(list)
    for (trained, model), scorer in zip(fitted, scorers, strict=True):
        rows = {"model_selection": _selection(trained)}
        risks = found[f"risks of {model.name}"]["risk"].to_numpy()
        rows |= _importance(model.name, found["sizes"], len(risks))
        _with_profile(model, profile, scorer, rows["importance"], risks).save(folder / f"{model.name}{SUFFIX}")
        rows["trained_models"] = [_overview(trained, model, results)]
        if isinstance(trained.estimator, Additive):
            rows["additive_shapes"], rows["concept_shapes"] = shape_rows(
                trained.estimator, scorer.columns, trained.sample
            )
        for table, own in rows.items():
            tables[table] += [{"model": model.name, **row} for row in own]
        headline.append(f"{model.name} {_in_words(results.metric(model.name, 'auroc'))}")
    for table in _TABLES:
        context.write_rows(table, tables[table])

    context.facts["models"] = names
    if len(pc.unique(tested["outcome"])) == 2:
        context.summary(f"Test AUROC{' (synthetic)' if study.synthetic else ''}: {', '.join(headline)}")
        for row in results.rows("comparisons", names[0]):
            context.summary(_beside(row, study.synthetic))
    else:
        context.note("The test stays do not hold both outcomes, so AUROC cannot be estimated. See `split`.")
    context.summary(f"Models: {folder}")
