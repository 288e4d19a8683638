import numpy as np
import pytest
from scipy import stats
from statsmodels.stats.proportion import proportion_confint

from mlcore.analysis.fold_scores import FoldScores


def scores(*right, of=100):
    return FoldScores([np.arange(of) < count for count in right])


def test_the_interval_is_a_t_interval_half_as_wide_again_for_five_folds():
    shares = np.array([0.6, 0.7, 0.75, 0.65, 0.8])
    corrected = stats.sem(shares) * (1 + 5 / 4) ** 0.5
    expected = stats.t.interval(0.95, 4, shares.mean(), corrected)
    assert scores(60, 70, 75, 65, 80).interval == pytest.approx(expected)


@pytest.mark.parametrize("right", [0, 70, 100])
def test_folds_that_agree_keep_wilsons_interval(right):
    expected = proportion_confint(5 * right, 500, method="wilson")
    assert scores(*[right] * 5).interval == pytest.approx(expected)


def test_a_lead_that_varies_is_judged_by_the_corrected_paired_t_test():
    first, second = scores(90, 70, 85, 65, 80), scores(70, 68, 70, 66, 60)
    t = stats.ttest_rel(first.accuracies, second.accuracies).statistic / (1 + 5 / 4) ** 0.5
    assert first.p_value(second) == pytest.approx(stats.t.sf(t, 4))
    assert second.p_value(first) > 0.5


def test_a_lead_of_one_row_in_every_fold_is_judged_by_the_rows():
    expected = stats.binomtest(5, 5, alternative="greater").pvalue
    assert scores(*[71] * 5).p_value(scores(*[70] * 5)) == pytest.approx(expected)


def test_equal_answers_are_no_evidence():
    assert scores(*[70] * 5).p_value(scores(*[70] * 5)) == 1
