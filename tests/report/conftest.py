import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright


@pytest.fixture(scope="module")
def open_page(tmp_path_factory):
    """Opens HTML in an offline Chromium. A page's `faults` are its errors, dialogs and requests."""
    chromium = os.environ.get("CHROMIUM") or shutil.which("chromium")
    assert chromium, "Put chromium on the PATH, or set CHROMIUM to its path."
    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu"])

        def open_(html, is_phone=False):
            file = tmp_path_factory.mktemp("page") / "page.html"
            file.write_bytes(html)
            viewport = {"width": 390 if is_phone else 1280, "height": 900}
            touch = {"has_touch": is_phone, "is_mobile": is_phone}
            page = browser.new_page(viewport=viewport, offline=True, **touch)
            page.faults = faults = []
            page.on("console", lambda said: said.type == "error" and faults.append(said.text))
            page.on("pageerror", lambda error: faults.append(str(error)))
            page.on("dialog", lambda dialog: (faults.append("a dialog"), dialog.dismiss()))
            page.on("request", lambda sent: sent.url.startswith("http") and faults.append(sent.url))
            page.goto(file.as_uri())
            return page

        yield open_
        browser.close()
