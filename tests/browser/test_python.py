"""The page's one Python says why it cannot start, and starts when it is asked again."""

import pytest

ASK = """async () => {
    const { ask, python, Unavailable } = await import("./_static/explorers/python.mjs");
    return ask("neuron", {}).then(
        (view) => [python.state, view.charts.length > 0],
        (error) => [python.state, error instanceof Unavailable && error.message],
    );
}"""


def cut(route):
    route.abort("connectionreset")


def missing(route):
    route.fulfill(status=404)


def halved(route):
    whole = route.fetch().body()
    route.fulfill(body=whole[: len(whole) // 2], content_type="application/wasm")


def login_page(route):
    route.fulfill(body="<h1>Sign in to this network</h1>", content_type="text/html")


@pytest.fixture
def page(browser, site):
    """A page of the site that starts nothing by itself."""
    with browser.new_context() as context:
        context.route(f"{site}blank.html", lambda route: route.fulfill(content_type="text/html"))
        page = context.new_page()
        page.goto(f"{site}blank.html")
        yield page


def test_each_failed_download_is_named_and_the_next_request_tries_again(page):
    for file, fault in [
        ("runtime.json", cut),
        ("runtime.json", login_page),
        ("worker.mjs", cut),
        ("pyodide.mjs", cut),
        ("pyodide.asm.mjs", missing),
        ("pyodide.asm.wasm", cut),
        ("pyodide.asm.wasm", halved),
        ("pyodide.asm.wasm", login_page),
        ("python_stdlib.zip", cut),
        ("pyodide-lock.json", missing),
        ("numpy.zip", cut),
        (".whl", missing),
    ]:
        page.context.route(f"**/*{file}", fault)
        state, message = page.evaluate(ASK)
        assert state == "failed", file
        assert f"{file} did not load" in message
        page.context.unroute(f"**/*{file}")
    assert page.evaluate(ASK) == ["ready", True]


def test_a_download_that_stalls_is_given_up(page):
    page.clock.install()
    page.context.route("**/worker.mjs", lambda route: None)
    with page.context.expect_event("request", lambda request: "worker.mjs" in request.url):
        page.evaluate(f"() => {{ window.outcome = ({ASK})(); }}")
    page.clock.fast_forward("01:01")
    assert page.evaluate("outcome") == ["failed", "The download has stalled."]
