import numpy as np
import pytest

from tercet.alerts.model import AlertModel, Policy, at_rule_sensitivity, ranking
from tercet.alerts.training import BinnedSample, draw_trials, negative_cut, stop_early, train
from tercet.evaluation.calls import CUT, FALSE_RATE, MATCHED_CUT, AlertComparison, matching_threshold
from tercet.evaluation.metrics import auroc, bootstrap, sigmoid
from tercet.models.binned_rows import BinnedRows
from tercet.study.alerts import TrainingSettings

SEARCH = {"depth": [1, 3], "learning_rate": [0.3], "column_sample": [1], "class_weight": [2], "rounds": [200]}
SETTINGS = TrainingSettings.model_validate({"search": SEARCH, "patience": 10})


def invented(count, seed=0):
    random = np.random.default_rng(seed)
    inputs = random.normal(size=(count, 4)).astype(np.float32)
    label = (random.random(count) < sigmoid(1.5 * inputs[:, 0] * inputs[:, 1] + inputs[:, 2] - 3)).astype(np.int8)
    inputs[random.random(inputs.shape) < 0.05] = np.nan
    return inputs, label, random.random(count)


class LocalSample(BinnedSample):
    def __init__(self, inputs, label, fold):
        super().__init__(BinnedRows.in_memory(inputs, label, fold, SETTINGS.max_bin), 3)
        self.inputs, self.label, self.fold = inputs, label, fold


@pytest.fixture(scope="module")
def trained():
    inputs, label, draw = invented(20_000)
    cut, share = negative_cut(label, draw, 0.75)
    kept = (label == 1) | (draw <= cut)
    sample = LocalSample(inputs[kept], label[kept], np.arange(kept.sum()) % 3)
    fitted = train(sample, 3, SETTINGS, 0)
    return sample, fitted, AlertModel.of(fitted.final, share, fitted.trial.class_weight)


def test_negatives_are_subsampled_to_the_ratio(trained):
    label = trained[0].label
    assert label.sum() / (label == 0).sum() == pytest.approx(0.75, abs=0.001)
    assert negative_cut(np.array([1, 1, 1, 0]), np.array([0.1, 0.2, 0.3, 0.4]), 0.75) == (0.4, 1)


def test_the_search_finds_the_interaction_and_stops_early(trained):
    sample, fitted, _ = trained
    assert (fitted.trial.depth, len(fitted.search)) == (3, 2)
    assert {model.booster.num_boosted_rounds() for model in (fitted.final, *fitted.held_out)} == {fitted.trial.rounds}
    assert fitted.trial.rounds < 190
    held = [(sample.label[sample.fold == n], sample.inputs[sample.fold == n]) for n in range(3)]
    aucs = [auroc(y, model.log_odds(x)) for (y, x), model in zip(held, fitted.held_out, strict=True)]
    assert np.mean(aucs) == pytest.approx(max(auc for _, auc in fitted.search), abs=1e-4)


def test_a_folds_labels_do_not_reach_the_model_that_scores_it(trained):
    sample, fitted, _ = trained
    altered = LocalSample(sample.inputs, np.where(sample.fold == 0, 1 - sample.label, sample.label), sample.fold)
    ours, theirs = (own.cross_fit(fitted.trial.parameters(SETTINGS, 0), 10, 10).held_out for own in (sample, altered))
    assert [one == other for one, other in zip(ours, theirs, strict=True)] == [True, False, False]


def test_probabilities_are_at_the_true_prevalence(trained):
    inputs, label, _ = invented(20_000, seed=1)
    assert trained[2].probability(inputs).mean() == pytest.approx(label.mean(), rel=0.15)


def test_a_fit_on_some_inputs_pays_no_heed_to_the_others(trained):
    sample, fitted, _ = trained
    assert list(sample.fit(fitted.trial.parameters(SETTINGS, 0), 5, [0, 2]).used()) == [True, False, True, False]


def test_standardising_would_change_nothing(trained):
    sample, fitted, _ = trained
    scaled = (sample.inputs * 8 - 3) / 4
    other = LocalSample(scaled, sample.label, sample.fold).fit(
        fitted.trial.parameters(SETTINGS, 0), fitted.trial.rounds
    )
    np.testing.assert_allclose(other.log_odds(scaled), fitted.final.log_odds(sample.inputs), atol=1e-5)


def test_early_stopping_waits_out_its_patience():
    looks = iter(enumerate([[0.6, np.nan], [0.7, 0.7], [0.7, 0.7], [0.6, 0.7], [0.9, 0.9]], start=2))
    assert stop_early(looks, patience=2) == (3, 0.7)
    assert next(looks)[0] == 6


def test_trials_are_distinct_and_follow_the_seed():
    settings = TrainingSettings()
    assert len(set(draw_trials(settings, 1))) == 6
    assert draw_trials(settings, 1) == draw_trials(settings, 1) != draw_trials(settings, 2)


@pytest.mark.parametrize("seed", range(5))
def test_the_threshold_matches_sensitivity_with_emergencies_counted_in(seed):
    random = np.random.default_rng(seed)
    label, level, probability = random.integers(0, 2, 500), random.integers(1, 9, 500), random.random(500)
    threshold = matching_threshold(label, ranking(probability, level, 8), level >= 4)
    alert = Policy(threshold, 8).alerts(probability, level)
    assert alert[level == 8].all()
    assert alert[label == 1].sum() == (level >= 4)[label == 1].sum()
    assert not Policy(threshold, None).alerts(probability, level)[level == 8].all()


def test_emergencies_alone_can_meet_the_sensitivity():
    level, probability = np.array([8, 1]), np.array([0.1, 0.9])
    threshold = matching_threshold(np.array([1, 1]), ranking(probability, level, 8), level >= 4)
    assert list(Policy(threshold, 8).alerts(probability, level)) == [True, False]


def test_the_comparison_resamples_patients_not_incidents():
    # Every patient has the same four incidents, so no sample of patients can differ.
    label, rule, rank = (np.tile(own, 30) for own in ([1, 0, 0, 0], [True, True, True, False], [0.9, 0.95, 0.1, 0.2]))
    comparison = AlertComparison(np.repeat(np.arange(30), 4), label, rule, rank > 0.5, rank, days_per_row=0.5)
    found = {key: tuple(estimate) for key, estimate in comparison.estimates(50, 0).items()}
    assert found["ppv", "difference"] == pytest.approx((1 / 6,) * 3)
    assert found[FALSE_RATE, "rules"] == (100,) * 3
    assert found[CUT, "model"] == found[MATCHED_CUT, "model"] == (0.5,) * 3
    assert {name for name, count in comparison.counts().items() if count} == {
        *("true both", "false both", "false rules", "false neither")
    }


def test_the_matched_cut_and_its_interval_equal_those_from_resampled_rows():
    random = np.random.default_rng(0)
    patient, label, level = np.arange(600) % 40, random.integers(0, 2, 600), random.integers(1, 9, 600)
    rank, rule = ranking((random.random(600) + label / 4).round(1) / 2, level, 8), level >= 4

    def cut(rows):
        false = label[rows] == 0
        return 1 - at_rule_sensitivity(label[rows], rank[rows], rule[rows])[false].sum() / rule[rows][false].sum()

    found = AlertComparison(patient, label, rule, rank > 0.3, rank).estimates(50, 3)[MATCHED_CUT, "model"]
    assert found == pytest.approx(bootstrap(cut, patient, 50, 3))
