import pytest
from sklearn.datasets import load_iris

from mlcore.data.bundled import LECTURE_TEST_ROWS
from mlcore.formats import links
from mlcore.iris import results
from mlcore.scene.edits import Query


def test_the_scores_are_the_lectures():
    assert results.accuracies_by_k(results.opening()) == {
        1: ["42/45 = 0.9333", "44/45 = 0.9778"],
        3: ["42/45 = 0.9333", "43/45 = 0.9556"],
    }


def test_the_split_is_counted_by_species():
    species = load_iris().target[list(LECTURE_TEST_ROWS)].tolist()
    counts = [(len(train), len(test)) for train, test in results.split_by_class(results.opening())]
    assert counts == [(50 - species.count(slot), species.count(slot)) for slot in range(3)]


@pytest.mark.parametrize("row", LECTURE_TEST_ROWS)
def test_each_test_flower_can_be_chosen_even_where_another_hides_it(row):
    assert results.flower_of(results.at_flower(results.opening(), row)) == row


def test_a_click_chooses_the_nearest_test_flower():
    assert load_iris().data[134, 2:].tolist() == [5.6, 1.4]
    assert results.flower_of(Query(at=(5.7, 1.3)).apply(results.opening())) == 134


def test_next_mistake_goes_round_the_misclassified_flowers():
    scene, visited = results.at_flower(results.opening(), 0), []
    for _ in range(4):
        scene = results.next_mistake(scene)
        visited.append(results.flower_of(scene))
    mistakes = sorted(results.mistakes(scene))
    assert visited == [*mistakes, mistakes[0]]


def test_the_scene_keeps_its_split_in_a_link():
    scene = links.read_link("knn", links.write_link(results.opening()))
    assert scene.held == LECTURE_TEST_ROWS
