import pytest

from mlcore.families.switching import opening
from pages.runtime.workspace import Workspace


@pytest.mark.parametrize("values", [{"tab": "nowhere"}, {"hide": ["nothing"]}])
def test_a_setting_that_no_link_could_hold_is_refused(values):
    workspace = Workspace("knn", opening("knn"))
    workspace.set(**values)
    assert workspace.scene == opening("knn") and "must be" in workspace.notice
