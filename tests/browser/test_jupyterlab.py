from playwright.sync_api import expect

from tools.jupyterlab import running


def test_a_slider_redraws_in_jupyterlab(browser):
    with running(browser, "import lnnlib; lnnlib.explore('descent')") as page:
        output = page.locator(".jp-OutputArea-output")
        epoch = output.locator(".noUi-handle").last
        epoch.wait_for()
        chart = output.get_by_role("img").first
        before = chart.inner_html()
        epoch.press("End")
        expect(output).to_contain_text("After epoch 100, w = -6.487", timeout=60_000)
        assert chart.inner_html() != before
        output.get_by_role("button", name="Reset").click()
        expect(output).to_contain_text("After epoch 2,", timeout=60_000)
