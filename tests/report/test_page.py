"""The page in a real browser."""

import re
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pyarrow as pa
import pytest
from playwright.sync_api import expect

from lda_spark.model.manifest import Manifest
from lda_spark.model.vocabulary import FILTERED_SCHEMA, Vocabulary
from lda_spark.report.contents import page_contents, typical_documents
from lda_spark.report.page import report_page
from lda_spark.text.recipe import TextRecipe
from lda_spark.updating.changes import change_tables
from tests.analysis.tables import trend_by
from tests.report.samples import MARKUP, THEMES, data_of, model_of, random_themes


def trends_of(topics):
    """Topic 0 grows from day to day, and the others keep their proportions."""
    steps = np.repeat(np.arange(3), 30)
    weights = np.random.default_rng(0).dirichlet(np.ones(topics), len(steps))
    weights[:, 0] *= 1 + steps**2
    weights /= weights.sum(axis=1, keepdims=True)
    days = np.array(["2024-01-01", "2024-01-02", "2024-01-04"])[steps]
    groups = np.array([MARKUP, "体育", "7"])[np.arange(len(steps)) % 3]
    return [trend_by(days, weights, name="day"), trend_by(groups, weights, name=MARKUP)]


@pytest.fixture(scope="module")
def opened(open_page):
    manifest = Manifest(parent="0123", warnings=[MARKUP], settings={"id_column": MARKUP})
    model = model_of(THEMES, (MARKUP, None), manifest=manifest, names={1: f"Navy {MARKUP}"})
    parent = model_of([{"people": 900, "ship": 500, "oar": 300}, {"gold": 5}])
    model = replace(model, tables=model.tables | change_tables(parent, model, {0: 0}))
    texts = {typical_documents(model)[0]: ["A", "ship", "shipment", MARKUP]}
    return open_page(report_page(page_contents(model, MARKUP, trends_of(5), texts)))


@pytest.fixture
def page(opened):
    visit(opened, "Overview")
    yield opened
    assert opened.faults == []


def visit(page, view):
    link = page.get_by_role("navigation").get_by_role("link", name=view)
    link.click()
    expect(link).to_have_attribute("aria-current", "true")
    await_charts(page)


def await_charts(page):
    expect(page.locator(".chart:not(.js-plotly-plot)")).to_have_count(0)


def card(page, title):
    return page.locator("section", has=page.get_by_role("heading", name=title))


def click_on(page, drawn, topic):
    """Plotly clicks what it last hovered over, and throttles hovering, so wait for the label."""
    drawn.scroll_into_view_if_needed()
    box = drawn.bounding_box()
    page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    expect(page.locator(".hovertext")).to_have_text([re.compile(rf"^{topic}\s")])
    page.mouse.down()
    page.mouse.up()


def go_to(page, address):
    page.evaluate("address => location.hash = address", address)


def at(address):
    return re.compile(f"{re.escape(address)}$")


def test_the_table_sorts_with_missing_scores_last(page):
    ids = card(page, "All topics").locator(".badge")
    expect(ids).to_have_text(["0", "1", "2", "3", "4"])
    page.get_by_role("button", name="Share").click()
    expect(ids).to_have_text(["4", "3", "2", "1", "0"])
    page.get_by_role("button", name="Coherence").click()
    expect(ids).to_have_text(["3", "2", "1", "0", "4"])
    expect(card(page, "Convergence").locator(".scatterlayer .trace")).to_have_count(2)


def test_a_circle_opens_its_topic_and_back_returns(page):
    click_on(page, card(page, "Map of the topics").locator(".point").nth(2), 2)
    expect(page.locator("h1")).to_have_text("2经济, 市场, 经济学")
    page.go_back()
    expect(card(page, "All topics")).to_be_visible()


def test_a_band_opens_its_topic(page):
    label = card(page, "Topics by day").locator(".annotation").first
    topic = label.text_content().split()[0]
    click_on(page, label, topic)
    expect(page.locator("h1 .badge")).to_have_text(topic)


def test_enter_right_after_the_last_letter_reaches_that_words_topic(page):
    page.locator("#search").evaluate("""search => new Promise(shown => {
        addEventListener("hashchange", () => shown());
        search.focus();
        search.value = "harbour";
        search.dispatchEvent(new Event("input"));
        search.form.requestSubmit();
    })""")
    expect(card(page, "Topics of “harbour”").locator("a.topic").first).to_be_focused()


def test_a_topic_by_keyboard_alone(page):
    page.keyboard.press("/")
    page.keyboard.type("HARB")
    expect(card(page, "Topics of “harbour”")).to_be_visible()
    page.keyboard.press("Enter")
    page.keyboard.press("Enter")
    words = page.locator(".words a")
    expect(words).to_have_text(["people", "ship", "harbour", "sail"])
    for _ in ("the list of topics", "Previous", "Next", "the glossary", "the slider"):
        page.keyboard.press("Tab")
    page.keyboard.press("End")
    expect(words).to_have_text(["harbour", "sail", "ship", "people"])
    expect(card(page, "Related topics").locator(".badge")).to_have_text(["1", "3"])
    page.keyboard.press("Home")
    page.keyboard.press("Shift+Tab")
    page.keyboard.press("Shift+Tab")
    for topic in "1234":
        page.keyboard.press("Enter")
        expect(page.locator("h1 .badge")).to_have_text(topic)
    expect(page.locator("h1")).to_have_text("4(no words)empty")


def test_the_search_shows_a_words_topics(page):
    search = page.get_by_role("searchbox")
    search.fill("ship")
    rows = card(page, "Topics of").locator("tbody tr")
    expect(rows).to_have_text([re.compile(r"^0.*50080\.6%$"), re.compile(r"^1.*12019\.4%$")])
    search.fill("经济")
    expect(rows).to_have_text([re.compile(r"^2.*700100\.0%$")])
    card(page, "Other matches").get_by_role("link", name="经济学").click()
    expect(card(page, "Topics of “经济学”")).to_be_visible()
    search.fill("100%(")
    expect(card(page, "No word matches “100%(”")).to_be_visible()


def test_markup_stays_text_in_every_view(page):
    def assert_is_text(*selectors):
        await_charts(page)
        for selector in selectors:
            expect(page.locator(selector, has_text=MARKUP[:20]).first).to_be_attached()
        expect(page.locator("img, a:not([href^='#'])")).to_have_count(0)

    assert page.title() == MARKUP
    assert_is_text(".warnings li", ".entries dd", ".topic strong")
    click_on(page, card(page, "Map of the topics").locator(".point").nth(3), 3)
    assert_is_text("h1", ".words a", ".source code", "td")
    page.get_by_role("combobox").select_option(index=0)
    expect(page.locator("blockquote")).to_have_text(f"A ship shipment {MARKUP}")
    expect(page.locator("mark")).to_have_text(["ship"])
    visit(page, "Trends")
    page.locator(".chips a").nth(1).click()
    assert_is_text("h2", ".xtick text", ".ytick text")
    page.get_by_role("searchbox").fill(MARKUP)
    assert_is_text("h2")


def test_the_address_names_the_topic_and_the_slider(page):
    go_to(page, "#topic/1")
    page.get_by_role("slider").fill("10")
    expect(page).to_have_url(at("#topic/1?distinctive=1"))
    visit(page, "Overview")
    visit(page, "Topics")
    expect(page).to_have_url(at("#topic/1?distinctive=1"))
    page.reload()
    expect(page.locator(".words a").first).to_have_text("navy")
    go_to(page, "#topic")
    expect(page).to_have_url(at("#topic/0"))
    expect(page.get_by_role("slider")).to_have_value("0")
    go_to(page, "#topic/99")
    expect(card(page, "There is no topic 99")).to_contain_text("0 to 4")


def test_only_peaks_that_hold_are_named_and_shares_have_intervals(page):
    go_to(page, "#trends/1")
    expect(card(page, "Where each topic peaks")).to_contain_text("No topic has a peak")
    go_to(page, "#trends/0")
    row = card(page, "Where each topic peaks").locator("tr", has=page.locator("[href='#topic/0']"))
    expect(row).to_have_text(re.compile(r"2024-01-04[\d.]+%[\d.]+% to [\d.]+%30rises$"))
    row.get_by_role("link").click()
    expect(card(page, "Share by day")).to_contain_text("It peaks at 2024-01-04")
    expect(card(page, "Share by day").locator(".js-fill")).to_have_count(1)
    expect(card(page, f"Share by {MARKUP}")).to_contain_text("The differences could be chance.")


def test_branches_open_and_close_and_the_trends_follow(page):
    go_to(page, "#tree/2")
    rows, bands = page.locator(".tree li"), card(page, "Topics by day").locator(".js-fill")
    expect(rows).to_have_count(2)
    expect(bands).to_have_count(2)
    shares = card(page, "Topics by day").locator(".chart").evaluate("c => c.data.map(t => t.y)")
    assert np.sum(shares, axis=0) == pytest.approx(1, abs=1e-4)
    page.locator(".tree button").first.press("Enter")
    expect(bands).to_have_count(3)
    page.reload()
    expect(rows).to_have_count(4)
    page.get_by_role("button", expanded=True).click()
    expect(rows).to_have_count(2)
    page.get_by_role("slider").fill("5")
    expect(page).to_have_url(at("#tree/5"))
    expect(page.locator(".tree a.topic")).to_have_count(5)


def test_terms_are_explained_by_keyboard(page):
    for view, terms in (
        ("Overview", "Topic Token Coherence Empty"),
        ("Changes", "Kept Drifted Lost"),
    ):
        visit(page, view)
        page.get_by_text("What these words mean").press("Enter")
        for term in terms.split():
            expect(page.locator(".terms").get_by_text(term, exact=True)).to_be_visible()


@pytest.fixture(scope="module")
def searched(open_page):
    money = {"gold": 50, "currency": 40, "congressional": 30, "mexico": 9, "new_york": 8, "c++": 7}
    model = model_of([money, {"教育": 50, "改革": 40, "νομος": 9, "york": 5}])
    rows = [("congress", "max-df", 99, 99), ("hunter2", "min-df", 1, 1)]
    filtered = pa.table(list(zip(*rows, strict=True)), schema=FILTERED_SCHEMA)
    recipe = TextRecipe(stop_words=frozenset(["the", "müller"]))
    html = report_page(
        page_contents(
            replace(model, vocabulary=Vocabulary(model.vocabulary.table, filtered, recipe))
        )
    )
    assert not re.search("hunter2|m[üu]ller", str(data_of(html.decode())))
    return open_page(html)


@pytest.mark.parametrize(
    ("query", "headings", "note"),
    [
        ("Congress", ["Left out", "Other matches"], "in too many documents"),
        ("MÜLLER", ["Left out"], "stop word"),
        ("hunter2", ["No word matches “hunter2”"], "too rare or never seen"),
        ("congressi", ["Left out", "“congressional”"], "“congressi” isn't in the model"),
        ("the gold currency", ["Left out", "gold + currency", "“gold”", "“currency”"], "“the”"),
        ("Mexico's.", ["“mexico”"], ""),
        ("New York, C++!", ["new_york + c++", "“new_york”", "“c++”"], ""),
        ("教育改革", ["教育 + 改革", "“教育”", "“改革”"], ""),
        ("ΝΌΜΟΣ", ["“νομος”"], ""),
    ],
)
def test_a_query_is_read_as_a_text_is(searched, query, headings, note):
    searched.get_by_role("searchbox").fill(query)
    expect(searched.locator("h2")).to_have_text(list(map(at, headings)))
    expect(searched.locator("main")).to_contain_text(note)
    assert searched.faults == []


def test_forms_of_a_word_count_together_and_flags_are_explained(open_page):
    model = model_of([{"court": 70, "law": 50, "laws": 40}])
    vocabulary = replace(model.vocabulary, recipe=TextRecipe(languages=("en",)))
    topics = model.tables["topics"].drop_columns("flags").append_column("flags", [[["narrow"]]])
    model = replace(model, vocabulary=vocabulary, tables={"topics": topics})
    page = open_page(report_page(page_contents(model)))
    visit(page, "Topics")
    expect(page.locator("h1")).to_have_text("0court, lawnarrow")
    expect(page.locator(".words li")).to_have_text(["law, laws90 of 90", "court70 of 70"])
    expect(page.get_by_text("Narrow: Half of it")).to_be_visible()


def test_a_phone_scrolls_over_charts_and_cuts_nothing_off(open_page):
    random, groups = np.random.default_rng(0), np.arange(400) % 40
    weights = random.dirichlet(np.ones(50), 400) + 2 * np.eye(50)[groups]
    by_group = trend_by([f"The group {n}" for n in groups], weights / 3, name="group")
    model = model_of(random_themes(50, 300, 25))
    page = open_page(report_page(page_contents(model, trends=[trends_of(50)[0], by_group])), True)
    touch = page.context.new_cdp_session(page)
    for title in ("Topics by day", "Map of the topics"):
        chart = card(page, title).locator(".chart")
        chart.scroll_into_view_if_needed()
        box, before = chart.bounding_box(), page.evaluate("scrollY")
        for step, kind in enumerate(["touchStart", *["touchMove"] * 5]):
            point = {"x": 200, "y": box["y"] + box["height"] - 60 - 25 * step}
            touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [point]})
        touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
        page.wait_for_function("before => scrollY > before + 50", arg=before)

    for address, title in (
        ("#topic/1", "Top words"),
        ("#tree", "The tree"),
        ("#trends/1", "peaks"),
    ):
        go_to(page, address)
        expect(card(page, title)).to_be_visible()
        cut = "all => all.filter(box => box.scrollWidth > box.clientWidth).length"
        assert page.locator("html, .table").evaluate_all(cut) == 0, address
    await_charts(page)
    boxes = [label.bounding_box() for label in page.locator(".xtick text").all()]
    assert len(boxes) == 40
    assert all(a["x"] + a["width"] <= b["x"] + 1 for a, b in pairwise(boxes))


def test_changes_since_the_parent(page):
    visit(page, "Changes")
    rows = card(page, "Changes since model 0123").locator("tbody tr")
    expect(rows).to_have_count(6)
    expect(rows.first).to_contain_text("Was 1− goldgone")
    expect(rows.last).to_contain_text("+ harbour, sail− oarkept")
    rows.last.get_by_role("link").click()
    expect(card(page, "Since the parent model")).to_contain_text("− oar")


def test_a_thousand_topics_are_paged_and_zoomed_and_stay_so(open_page):
    model = model_of(random_themes(1000, 3000, 25))
    page = open_page(report_page(page_contents(model, trends=trends_of(1000))))
    topics = card(page, "All topics")
    topics.get_by_role("button", name="Topic").click()
    topics.get_by_role("button", name="Next").click()
    expect(topics.locator(".badge")).to_have_text([str(topic) for topic in range(20, 40)])

    await_charts(page)
    labels = card(page, "Map of the topics").locator(".textpoint text:not(:empty)")
    circles = card(page, "Map of the topics").locator(".point")
    expect(circles).to_have_count(1000)
    assert 20 < labels.count() < 200
    outline = circles.first.get_attribute("d")
    page.locator("[data-title='Zoom in']").click()
    expect(circles.first).not_to_have_attribute("d", outline)

    zoom = card(page, "Map of the topics").locator(".chart")
    zoomed = zoom.evaluate("chart => chart.layout.yaxis.range")
    page.evaluate("scrollTo(0, 700)")
    topics.locator("a.topic").first.dispatch_event("click")
    expect(page.locator("h1 .badge")).to_have_text("20")
    assert page.evaluate("scrollY") == 0
    page.go_back()
    expect(topics.locator(".badge")).to_have_text([str(topic) for topic in range(20, 40)])
    assert page.evaluate("scrollY") == 700
    assert zoom.evaluate("chart => chart.layout.yaxis.range") == pytest.approx(zoomed)

    visit(page, "Trends")
    expect(card(page, "Each topic by day").locator(".ytick")).to_have_count(30)
    assert page.faults == []


def test_a_model_of_one_topic_and_one_word(open_page):
    page = open_page(report_page(page_contents(model_of([{"one": 3}]))))
    await_charts(page)
    expect(page.get_by_role("navigation").get_by_role("link")).to_have_text(["Overview", "Topics"])
    visit(page, "Topics")
    expect(page.locator(".words li")).to_have_text(["one3 of 3"])
    expect(page.locator("blockquote")).to_have_count(0)
    assert page.faults == []
