"""The Code tab for a visitor's own table."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

from tests.browser.test_upload import give, use

CHURN = Path(__file__).parents[1] / "cases" / "intake" / "churn.csv"


def test_the_script_runs_from_the_visitors_file_and_from_a_clean_copy(visit, tmp_path):
    def output():
        (tmp_path / "playground.py").write_bytes(visitor.download("Download script"))
        command = [sys.executable, "playground.py"]
        return subprocess.run(
            command, cwd=tmp_path, capture_output=True, check=True
        ).stdout.decode()

    visitor = use(give(visit("/knn").press("Upload"), CHURN))
    visitor.tab("Code").sees("to the folder of “churn.csv”")
    shutil.copy(CHURN, tmp_path)
    from_file = output()

    (tmp_path / CHURN.name).unlink()
    visitor.page.get_by_text("From a clean copy", exact=True).click()
    visitor.settle().sees("Download the script and the data")
    (tmp_path / "playground_data.csv").write_bytes(visitor.download("Download data"))
    assert output() == from_file
    visitor.tab("Scores").sees(re.search("Test accuracy: (.*%)", from_file)[1])
