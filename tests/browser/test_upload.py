import csv
import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browser.driver import Server

SEEDLINGS = Path(__file__).parents[1] / "cases" / "seedlings.csv"
AWKWARD = ["![x](y)", "<b>", "=1+1"]


def give(visitor, file):
    visitor.page.locator("input[type=file]").set_input_files(file)
    visitor.sees("Choose another")
    return visitor.settle()


def paste(visitor, rows):
    text = "\n".join("\t".join(map(str, row)) for row in rows)
    visitor.page.get_by_label("Or paste cells from a spreadsheet").fill(text)
    visitor.press("Read the pasted cells").sees("Choose another")
    return visitor.settle()


def use(visitor):
    visitor.press("Use this table")
    expect(visitor.page.get_by_role("dialog")).to_have_count(0)
    return visitor.settle()


def download(visitor, button):
    with visitor.page.expect_download() as started:
        visitor.press(button)
    return Path(started.value.path()).read_text(encoding="utf-8-sig")


@pytest.mark.parametrize(("table", "kept", "tested"), [("own", 57, 17), ("wine", 1599, 480)])
def test_a_newcomer_uploads_chooses_k_reads_the_matrix_and_gets_the_code(
    visit, request, table, kept, tested
):
    file = SEEDLINGS
    if table == "wine":
        file = request.getfixturevalue("outside_cases") / "tables" / "winequality-red.csv"
    visitor = give(visit("/knn").press("Upload"), file)
    page = visitor.page
    expect(page.get_by_role("button", name="Use this table")).to_be_in_viewport(ratio=1)
    use(visitor).sees(f"{kept:,} samples")
    if table == "own":
        visitor.sees("3 of 60 rows left out for missing values")

    best = visitor.tab("Which k?").page.get_by_role("button", name=re.compile("^Use k"))
    k = re.search(r"\d+", best.inner_text())[0]
    best.click()
    expect(page.get_by_role("slider", name="Neighbours, k")).to_have_attribute("aria-valuetext", k)
    cells = visitor.tab("Scores").page.get_by_label("Confusion matrix").locator("td.count")
    expect(cells.first).to_be_visible()
    assert sum(map(int, cells.all_inner_texts())) == tested
    assert f"NearestNeighbours(k={k}," in download(visitor.tab("Code"), "Download script")


@pytest.fixture(scope="module")
def own_server():
    """One that holds no other test's uploads."""
    with Server() as running:
        yield running


def test_a_table_survives_a_reload_and_a_failed_upload_and_is_shared_only_on_request(
    visit, own_server
):
    visitor = use(give(visit("/knn", at=own_server).press("Upload"), SEEDLINGS))
    page = visitor.page
    expect(page).to_have_url(re.compile(r"/knn\?data=upload$"))
    address = page.url
    held = page.request.get(f"{visitor.server.url}/_stcore/metrics").text()
    assert "cache_memory_bytes" in held
    assert "UploadedFileManager" not in held  # Listed while Streamlit holds any upload.
    visit(address).sees("forgotten when its tab closes")

    page.reload()
    visitor.sees("57 samples")
    broken = {"name": "broken.csv", "mimeType": "text/csv", "buffer": b'a,b\n1,"x\n2,y\n'}
    give(visitor.settle().press("Upload"), broken).sees("never closed")
    expect(page.get_by_role("combobox", name="Separator")).to_be_visible()
    visitor.press("Close").sees("57 samples")
    assert page.url == address
    visitor.press("Upload").sees("Or paste cells")

    visitor.press("Close").press("Share")
    page.get_by_text("Put my table in the link").click()
    visit(page.locator(".pg-share input").input_value()).sees("57 samples")


def test_awkward_names_stay_text_from_paste_to_predictions_to_comparison(visit):
    visitor = visit("/knn").press("Upload")
    page, requests = visitor.page, []
    page.on("request", lambda request: requests.append(request.url))
    rows = [[i % 3 * 10 + i / 100, i % 3, AWKWARD[i % 3]] for i in range(24)]
    paste(visitor, [AWKWARD, *rows])
    expect(page.get_by_label("The first rows").locator("th")).to_have_text(AWKWARD)
    expect(page.locator(".class-count")).to_contain_text(AWKWARD)
    use(visitor)
    expect(page.locator(".xtitle, .ytitle")).to_have_text(AWKWARD[:2])
    expect(page.locator(".chips")).to_contain_text(re.compile(".*".join(map(re.escape, AWKWARD))))

    paste(visitor.tab("Predict"), [AWKWARD[:2], [20.1, 2], ["big", 1], [0.1, 0]])
    visitor.sees("2 of 3 rows predicted")
    header, *answers = csv.reader(download(visitor, "Download predictions").splitlines())
    assert header[2] == "predicted =1+1"
    assert [row[2] for row in answers] == ["'=1+1", "", "![x](y)"]

    visitor.press("Compare").sees("In cross-validation")
    expect(page.locator(".st-key-legend .class")).to_contain_text(AWKWARD)
    expect(page.locator("[data-testid=stMain] img")).to_have_count(0)
    assert not [url for url in requests if url.endswith("/y")]
