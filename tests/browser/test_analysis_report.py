"""The self-contained report, and through it the script that draws every plot."""

from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from nerscore.comparison.html_report import html_report
from nerscore.comparison.plot_text import short_labels
from tests.comparison.made_up import HOSTILE_NAMES, comparison


@pytest.fixture(scope="module")
def compared():
    return comparison(names=HOSTILE_NAMES)


@pytest.fixture
def report(browse, compared, tmp_path):
    (tmp_path / "report.html").write_text(html_report(compared), "utf-8")
    page = browse(SimpleNamespace(url=tmp_path.as_uri()))
    page.goto((tmp_path / "report.html").as_uri())
    expect(page.locator(".plot[data-drawn]")).to_have_count(7)
    return page


def test_names_stay_text_in_labels_and_under_the_pointer(report, compared):
    names = short_labels([system.name for _, system in compared.places])
    for exhibit in ("intervals", "p-values", "classes-strict", "error-kinds"):
        assert report.locator(f"#{exhibit} .ytick text").all_text_contents() == names
    expect(report.locator(".plot svg.main-svg a")).to_have_count(0)

    cells = report.locator("#classes-strict .nsewdrag")
    for row in (2, 4):
        cells.hover(
            position={"x": 5, "y": cells.bounding_box()["height"] * (row + 0.5) / len(names)}, force=True
        )
        expect(report.locator("#classes-strict .hovertext")).to_contain_text(f"{names[row]} · PER")
    titles = report.locator("#overlap .modebar-btn").evaluate_all(
        "all => all.map(each => each.dataset.title)"
    )
    assert any("Download" in title for title in titles)
    assert not any(word in title.lower() for title in titles for word in ("cloud", "share", "plotly"))


def test_plots_follow_the_pages_colours_and_width(report):
    label = report.locator("#intervals .ytick text").first
    expect(label).to_have_css("fill", "rgb(26, 32, 48)")
    report.emulate_media(color_scheme="dark")
    expect(label).to_have_css("fill", "rgb(230, 233, 240)")
    report.set_viewport_size({"width": 390, "height": 800})
    report.wait_for_function("() => document.querySelector('#intervals .main-svg').clientWidth < 390")
    assert report.evaluate("() => document.documentElement.scrollWidth") == 390

    report.locator("#p-values summary").click()
    report.locator("#p-values :is(.plot, .sheet)").evaluate_all("all => all.map(box => box.scrollTo(999, 0))")
    assert report.locator("#p-values .sheet").evaluate("box => box.scrollLeft") > 0
    for key in (".plot-key li", "thead .pinned-name", "tbody .pinned-number", "tbody th"):
        assert 0 < report.locator(f"#p-values {key}").first.bounding_box()["x"] < 100, key
