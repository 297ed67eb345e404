"""The workbench in JupyterLab, with a mouse, a keyboard and real uploads."""

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect
from scipy.special import expit

from support import lab

pytestmark = [pytest.mark.browser, pytest.mark.slow]


def test_upload_compare_save_and_download(server, browser, tmp_path):
    rng = np.random.default_rng(0)
    label = (rng.random(12_000) < 0.3).astype(int)
    known = pd.DataFrame({"score": expit(rng.normal(2 * label - 1.5)).round(4), "label": label})
    known.assign(day=np.arange(12_000) // 60, note="é" * 450).to_csv(tmp_path / "known.csv")
    assert (tmp_path / "known.csv").stat().st_size > 10 * 2**20  # the server's limit on a message
    today = pd.DataFrame({"id": ["007", "003", "004", "010"], "score": [0.3, 0.95, 0.02, 0.62]})
    today.to_excel(tmp_path / "today.xlsx", index=False)

    (folder := server.folder / "workbench").mkdir()
    lab.write_notebook(folder / "tool.ipynb", "from etu_lab.teaching import workbench\nworkbench()")

    with server.open(browser, "workbench/tool.ipynb") as page:
        tool = page.locator(".etu-workbench")
        save = tool.get_by_role("button", name="Save decisions")
        link = tool.get_by_role("link", name="Download it")

        def shows(text):
            expect(tool).to_contain_text(text, timeout=90_000)

        def types(label, text):
            tool.get_by_label(label).fill(text)
            tool.get_by_label(label).press("Enter")

        assert not lab.run_all(page) and not lab.run_all(page)
        shows("The example: 1,797 rows")
        expect(page.locator(".jp-RenderedImage img")).to_be_hidden()
        tool.locator("input[type=file]").last.set_input_files(tmp_path / "today.xlsx")
        shows("The example knows nothing of your model.")
        save.click()
        shows("Nothing was saved.")

        tool.locator("input[type=file]").first.set_input_files(tmp_path / "known.csv")
        shows("'day' looks like a date or a batch")
        types("Cases in a batch", "100")
        shows("into batches of 100,")
        types("Cap on flags", "2.5")
        shows("The cap is '2.5'")
        types("Cap on flags", "2")
        tool.get_by_label("Batch column").first.select_option("day")
        shows("12,000 rows in 200 batches")

        tool.get_by_label("Rule", exact=True).select_option("cut at 0.5")
        save.dblclick()
        shows("by the rule “cut at 0.5” from known.csv")
        with page.expect_download() as download:
            link.click()
        assert download.value.path().read_bytes() == (folder / "decisions.xlsx").read_bytes()
        saved = pd.read_excel(folder / "decisions.xlsx", engine="openpyxl")
        assert saved.decision.tolist() == [0, 1, 0, 1]
        tool.get_by_label("Rule", exact=True).select_option("daily cut")
        shows("will be decided as one batch")
        expect(link).to_have_count(0)
        assert [path.name for path in folder.glob("decisions*")] == ["decisions.xlsx"]
