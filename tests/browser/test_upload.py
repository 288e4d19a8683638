import csv
import io
import re
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.browser.driver import Server
from tests.scene.tables import passengers

SEEDLINGS = Path(__file__).parents[1] / "cases" / "seedlings.csv"
INTAKE = SEEDLINGS.with_name("intake")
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


@pytest.mark.parametrize(("table", "kept", "tested"), [("own", 60, 18), ("wine", 1599, 480)])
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
        visitor.sees("“height (cm)” is missing in 2 rows")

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
    visitor.sees("60 samples")
    broken = {"name": "broken.csv", "mimeType": "text/csv", "buffer": b'a,b\n1,"x\n2,y\n'}
    give(visitor.settle().press("Upload"), broken).sees("never closed")
    expect(page.get_by_role("combobox", name="Separator")).to_be_visible()
    visitor.press("Close").sees("60 samples")
    assert page.url == address
    visitor.press("Upload").sees("Or paste cells")

    visitor.press("Close").press("Share")
    page.get_by_text("Put my table in the link").click()
    visit(page.locator(".pg-share input").input_value()).sees("60 samples")


def test_awkward_names_stay_text_from_paste_to_predictions_to_comparison(visit):
    visitor = visit("/knn").press("Upload")
    page, requests = visitor.page, []
    page.on("request", lambda request: requests.append(request.url))
    rows = [[i % 3 * 10 + i / 100, i % 3, AWKWARD[i % 3]] for i in range(24)]
    paste(visitor, [AWKWARD, *rows])
    expect(page.get_by_label("The first rows").locator("th")).to_have_text(["row", *AWKWARD])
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


def as_file(frame):
    buffer = frame.to_csv(index=False).encode()
    return {"name": "voyage.csv", "mimeType": "text/csv", "buffer": buffer}


def tick(visitor, text):
    visitor.page.get_by_role("dialog").get_by_text(text).first.click()
    visitor.settle().page.wait_for_function("!document.getAnimations().length")
    return visitor


def test_a_table_with_gaps_and_a_give_away_fits_the_screen_in_the_dark(visit):
    frame = passengers()
    frame["boat"] = frame["port"].fillna("S").where(frame["survived"] == 1)
    visitor = give(visit("/knn", color_scheme="dark").press("Upload"), as_file(frame))
    page = visitor.page
    expect(page.get_by_role("button", name="Use this table")).to_be_in_viewport(ratio=1)
    preview = page.get_by_label("The first rows")
    expect(preview.locator("td:first-child")).to_have_text(["2", "3", "4"])
    with Image.open(io.BytesIO(preview.locator("th").nth(1).screenshot())) as picture:
        shades = np.asarray(picture.convert("L"))
    assert np.median(shades) < 70 < 190 < shades.max()
    tag = page.locator("[data-tag]").first  # White text needs more than the theme's pale blue.
    expect(tag).to_have_css("background-color", "rgb(26, 92, 176)")

    visitor.sees("“boat” may reveal the label (data leakage)")
    visitor.press("Leave it out").sees("“boat” (not chosen)")
    visitor.sees("“age” is missing in 40 rows")
    use(visitor.pick("Leave the rows out")).sees(f"{240 - len(passengers().dropna())} of 240 rows")


def test_an_unclear_label_is_asked_for_with_the_candidates_first(visit):
    frame = passengers().rename(columns={"survived": "ok", "class": "deck"})
    visitor = give(visit("/knn").press("Upload"), as_file(frame[["ok", "age", "fare", "port"]]))
    page = visitor.page
    visitor.sees("Which column is the label")
    expect(page.get_by_role("button", name="Use this table")).to_be_disabled()
    page.get_by_role("combobox", name="Label").click()
    expect(page.get_by_role("option")).to_have_text(["port", "ok", "age", "fare"])
    page.get_by_role("option", name="ok").click()
    use(visitor.settle()).sees("Features: 3 of 3")


def test_reading_is_mended_by_eye(visit):
    visitor = give(visit("/knn").press("Upload"), INTAKE / "churn_mixed_decimals.csv")
    page = visitor.page
    visitor.sees("“7.611” in row 2 of “usage”")
    expect(page.get_by_role("button", name="Use this table")).to_be_disabled()
    visitor.pick("Point (1.5)")
    expect(page.get_by_role("button", name="Use this table")).to_be_enabled()

    text = "Badanie;Polska\nwaga;wzrost;płeć\n" + "60;170;ż\n80;181;m\n" * 3
    file = {"name": "a.csv", "mimeType": "text/csv", "buffer": text.encode("cp1250")}
    tick(give(visitor.press("Choose another"), file), "Change")
    visitor.choose("Encoding", "Windows-1250: waga;wzrost;płeć").choose("Column names", "Row 2")
    names = page.get_by_label("The first rows").locator("th")
    expect(names).to_have_text(["row", "waga", "wzrost", "płeć"])


def test_columns_are_changed_after_a_reload_as_one_undo_step(visit):
    visitor = use(give(visit("/knn?k=7").press("Upload"), INTAKE / "churn_r_na_label.csv"))
    page, chips = visitor.page, visitor.page.locator(".chips")
    expect(chips).to_contain_text("NA")
    tick(visitor.reload().press("Columns"), "“NA” means that the label is missing")
    visitor.sees("3 rows have no “churn”")
    page.get_by_role("button", name="Use these columns").dblclick()
    visitor.settle().sees("237 samples")

    visitor.press("Columns").choose("Label", "age").sees("the limit is 20 classes")
    expect(page.get_by_role("button", name="Use these columns")).to_be_disabled()
    visitor.press("Close").sees("237 samples")
    tick(visitor.press("Columns").choose("Label", "plan"), "Features are 3 numbers and 1 category")
    visitor.choose("Categories", "age").sees("2 numbers and 2 categories")
    page.get_by_text("Columns of your table").click()
    visitor.press("Use these columns")
    expect(chips).to_contain_text("basic")
    expect(page.get_by_role("slider", name="Neighbours, k")).to_have_attribute(
        "aria-valuetext", "7"
    )
    visitor.reload().press("Undo").sees("237 samples")
    expect(chips).to_contain_text("yes")
    visitor.press("Undo").sees("240 samples")


def test_one_columns_decimal_mark_in_the_predict_file_outlasts_a_reload(visit):
    rows = [["x", "y"], ["1,250", "4.5"], ["4,000", "1.5"]]
    visitor = paste(visit("/knn?tab=predict"), rows)
    guessed = visitor.download("Download predictions")
    visitor.page.locator(".st-key-predict-reading summary").click()
    visitor.settle().page.wait_for_function(  # The box moves the options while it opens.
        "!document.querySelector('.st-key-predict-reading details').getAnimations().length"
    )
    chosen = visitor.pick("Comma (1,5)").download("Download predictions")
    assert visitor.reload().download("Download predictions") == chosen != guessed
