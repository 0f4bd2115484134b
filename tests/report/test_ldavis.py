from playwright.sync_api import expect

from lda_spark.report.ldavis import ldavis_page
from tests.report.samples import MARKUP, THEMES, model_of


def test_pyldavis_works_offline_with_our_topic_ids(open_page):
    # The largest topic comes last, so sorting by size would show.
    themes = [THEMES[2], THEMES[3], {}, THEMES[0]]
    page = open_page(ldavis_page(model_of(themes)))
    terms, title = page.locator(".terms"), page.locator(".bubble-tool")

    for topic, word in enumerate(["经济", MARKUP]):
        page.get_by_role("button", name="Next Topic").click()
        expect(title).to_contain_text(f"for Topic {topic} ")
        expect(terms.first).to_have_text(word)
    page.get_by_role("button", name="Clear Topic").click()
    expect(title).to_contain_text("Salient")

    terms.get_by_text("harbour").hover()
    for topic in range(3):
        expect(page.locator(f"#ldavis-topic{topic}")).to_have_attribute("r", "0")
    expect(page.locator("#ldavis-topic3")).not_to_have_attribute("r", "0")
    expect(page.locator("img")).to_have_count(0)
    assert page.faults == []
