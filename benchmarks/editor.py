"""Opening a long recording in the editor, in real Chromium on a running site.

usage: python -m benchmarks.editor [HOURS]
"""

import shutil
import sys

from playwright.sync_api import Page, sync_playwright

from benchmarks.commands import SHARED, fvclab
from benchmarks.lab_site import installation, logged_in, seconds, started
from benchmarks.service import curl_upload, write_speech

FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--disable-component-update",
    "--disable-sync",
    "--disable-background-networking",
    "--autoplay-policy=no-user-gesture-required",
]
RECEIVED_BYTES = "performance.getEntries().reduce((sum, e) => sum + (e.transferSize ?? 0), 0)"


def open_editor(page: Page) -> None:
    page.goto("/cases/1/markup/", wait_until="commit")
    # Asked at every frame: a locator's own waiting soon looks only twice a second.
    page.wait_for_function("() => document.querySelector('markup-editor[data-ready] [data-drawn]')")


def show(page: Page, start_s: float, length_s: float) -> None:
    with page.expect_response("**/spectrogram.png?*") as reply:
        page.locator("sound-viewer").evaluate(f"v => v.show({start_s}, {length_s})")
    reply.value.body()


def measure(page: Page, duration_s: float) -> None:
    for when in ("first", "again"):
        print(f"The editor opens ({when}) in {seconds(lambda: open_editor(page)):.2f} s (target 1)")
    print(f"Zooming out to all takes {seconds(lambda: show(page, 0, duration_s)):.2f} s")
    print(f"Zooming to 20 ms takes {seconds(lambda: show(page, duration_s / 2, 0.02)):.2f} s")
    print(f"The browser has received {page.evaluate(RECEIVED_BYTES) / 1e6:.1f} MB")
    page.locator("sound-viewer").evaluate(f"v => v.play({duration_s / 2}, {duration_s})")
    page.wait_for_function("() => document.getElementById('player').currentTime > 5")
    held_s = page.evaluate("document.getElementById('player').buffered.end(0)")
    print(f"After playing for 5 s it holds {held_s:.0f} s of {duration_s:.0f} s")


def main() -> None:
    duration_s = 3600 * float(sys.argv[1] if len(sys.argv) > 1 else 2)
    with installation() as site, sync_playwright() as driver:
        api = started(site)
        short = write_speech(site.folder / "short.wav", SHARED / "speech", 10)
        taken_s = seconds(lambda: fvclab(site.folder / "data", "inspect", short))
        print(f"inspect answers in {taken_s:.2f} s (target 2)")
        curl_upload(site, api, write_speech(site.folder / "a.wav", SHARED / "speech", duration_s))
        api.finish(1)
        browser = driver.chromium.launch(executable_path=shutil.which("chromium"), args=FLAGS)
        page = browser.new_page(base_url=site.url, viewport={"width": 1360, "height": 900})
        for name, value in logged_in(site).cookies.get_dict().items():
            page.context.add_cookies([{"name": name, "value": value or "", "url": site.url}])
        page.goto("/")
        measure(page, duration_s)


if __name__ == "__main__":
    main()
