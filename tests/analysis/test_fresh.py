import numpy as np
import pytest
from scipy.stats import binomtest
from sklearn.neighbors import KNeighborsClassifier
from streamlit.testing.v1 import AppTest

from mlcore.analysis.comparison import Folds, Results, verdict
from mlcore.analysis.fold_scores import FoldScores
from mlcore.analysis.fresh import FreshScore, above_bayes_note, fresh_score
from mlcore.analysis.ranking import Ranked, Ranking
from mlcore.families import FAMILIES
from mlcore.figures.gallery import tile_of
from mlcore.formats.links import read_url
from mlcore.scene import sources
from mlcore.scene.fitted import fit
from mlcore.words import percent
from pages.runtime.workspace import Workspace
from tests.terms import unmarked

MISLEADING = "/compare?data=moons&n=200&noise=0.4&models=knn:k:1:p:2,knn:k:100:p:2"
NOISY = read_url("/knn?data=moons&n=200&noise=0.4&k=1&p=2")


def right(start, stop):
    """Right on just these of 1,000 points."""
    return FreshScore(np.isin(np.arange(1_000), range(start, stop)))


def script(workspace):
    from pages import compare, playground

    (compare if workspace.scene.is_comparison else playground).show(workspace)


def page_text(scene):
    app = AppTest.from_function(script, args=(Workspace("page", scene),), default_timeout=60).run()
    assert not app.exception
    return unmarked(" ".join(str(getattr(node.proto, "body", "")) for node in app.main))


def test_the_fresh_score_is_scikit_learns_on_the_same_points():
    fitted, new = fit(NOISY), sources.fresh_samples(NOISY)
    peer = KNeighborsClassifier(1).fit(
        fitted.samples.X[fitted.train], fitted.samples.y[fitted.train]
    )
    expected = peer.score(new.X, new.y)
    assert fresh_score(NOISY, fitted).accuracy == expected
    assert tile_of(NOISY, Results(NOISY)).fresh == f"{percent(expected)} fresh"


def test_a_slow_model_meets_fewer_points_in_the_same_proportions():
    scene = read_url("/knn?data=moons&n=1000&k=500&balance=4")
    count = fresh_score(scene, fit(scene)).count
    assert 1_000 <= count < 10_000
    assert np.mean(sources.fresh_samples(scene).y[:count]) == pytest.approx(0.2, abs=0.03)


@pytest.mark.parametrize(
    "scene",
    [NOISY.but(hide=["fresh"]), NOISY.but(samples=sources.samples_of(NOISY)), read_url("/knn")],
)
def test_hidden_edited_and_given_samples_have_no_fresh_score(scene):
    fitted = fit(scene)
    assert fresh_score(scene, fitted) is None
    assert "fresh" not in fitted.memo


@pytest.mark.parametrize("wins", range(26, 40))
def test_a_lead_is_real_when_the_sign_test_says_so(wins):
    ours, theirs = right(20, 500 + wins), right(0, 500)
    assert ours.beats(theirs) == (binomtest(wins, wins + 20).pvalue < 0.05)
    assert not theirs.beats(ours)


def test_compare_says_when_the_sample_misleads():
    shown = page_text(read_url(MISLEADING))
    assert (
        "These training samples are misleading. In cross-validation Model 1 leads Model 2" in shown
    )
    assert "on fresh points Model 2 beats Model 1" in shown
    assert "A score above the Bayes accuracy is due to chance" in shown
    assert "suits these data better" not in shown


@pytest.mark.parametrize(
    ("second", "fresh", "ending"),
    [
        (0.6, right(0, 700), "On fresh points A beats B by 10.0 points."),
        (0.6, right(20, 815), "A and B are within sampling error: too close to tell them apart."),
        (0.6, right(20, 825), "A and B are within sampling error: too close to tell them apart."),
        (0.6, right(0, 900), "but on fresh points B beats A by 10.0 points."),
        (
            0.9,
            right(0, 900),
            "tied in cross-validation. On fresh points B beats A by 10.0 points.",
        ),
    ],
)
def test_fresh_points_have_the_last_word(second, fresh, ending):
    folds = {"A": Folds(np.full(5, 0.9)), "B": Folds(np.full(5, second))}
    assert verdict(folds, {"A": right(0, 800), "B": fresh}).endswith(ending)


@pytest.mark.parametrize(
    ("second", "said", "unsaid"),
    [
        (right(0, 700), "Nearest neighbours is clearly ahead", "misleading"),
        (right(20, 815), "No clear winner", "misleading"),
        (right(0, 900), "Decision tree beats Nearest neighbours by 10.0", "clearly ahead"),
    ],
)
def test_the_ranking_claims_only_what_fresh_points_confirm(second, said, unsaid):
    knn, tree = FAMILIES["knn"], FAMILIES["tree"]
    ranking = Ranking(NOISY, [knn, tree])
    for family, wrong, fresh in ((knn, 0, right(0, 800)), (tree, 8, second)):
        scores = FoldScores([np.arange(len(held)) >= wrong for _, held in ranking.folds])
        ranking._ranked[family] = Ranked(family(), scores, fresh)
    assert said in ranking.verdict()
    assert unsaid not in ranking.verdict()


def test_a_ranked_models_fresh_score_is_the_one_on_its_own_page():
    ranking = Ranking(NOISY, [FAMILIES["knn"]])
    ranking.add(NOISY, FAMILIES["knn"])
    alone = NOISY.with_model(ranking.ranked[0].spec)
    assert ranking.ranked[0].fresh.accuracy == fresh_score(alone, fit(alone)).accuracy


def test_only_a_score_that_reads_above_the_bayes_accuracy_is_called_luck():
    assert (
        above_bayes_note({"test": 0.8504, "fresh": 0.7}, 0.85)
        == above_bayes_note({"test": 1}, None)
        == ""
    )
    assert above_bayes_note({"test": 0.9, "fresh": 0.7}, 0.85).startswith("The test score is above")


@pytest.mark.parametrize("test", [0, 0.3])
def test_the_scores_tab_gives_the_fresh_score_unless_it_is_hidden(test):
    scene = NOISY.but(tab="scores", test=test)
    shown = page_text(scene)
    assert percent(fresh_score(scene, fit(scene)).accuracy) in shown
    assert "on 10,000 fresh points" in shown
    assert "best possible (Bayes accuracy)" in shown
    assert "fresh points" not in page_text(scene.but(hide=["fresh"]))
