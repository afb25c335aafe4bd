"""Makes images/play.png: the server's page on a desktop and on a phone.

python docs/make_picture.py

It needs Chromium, and the packages of `make peers`.
"""

import io
import shutil
from pathlib import Path

from PIL import Image
from playwright.sync_api import expect, sync_playwright

import fewmoves

HEIGHT, GAP = 540, 12
# Each screen's width, the deal, and how many moves of a shortest win are made.
SCREENS = [(1060, 2, {"game": "freecell"}, 7), (340, 1, {"game": "klondike", "draw": 3}, 14)]


def photograph(address: str) -> None:
    picture = Image.new("RGB", (sum(screen[0] + GAP for screen in SCREENS) - GAP, HEIGHT), "white")
    left = 0
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for width, deal, rules, made in SCREENS:
            line = fewmoves.solve(fewmoves.deal(deal, **rules), metric="runs").moves
            fields = rules | {"board": deal, "moves": "+".join(line[:made])}
            page = browser.new_page(viewport={"width": width, "height": HEIGHT})
            page.goto(address + "#" + "&".join(f"{name}={value}" for name, value in fields.items()))
            expect(page.locator("#cost")).to_contain_text("wasted nothing", timeout=60_000)
            expect(page.locator("#advice")).to_have_attribute("aria-busy", "false", timeout=60_000)
            page.keyboard.press("h")
            expect(page.locator(".arrow")).to_be_visible()
            picture.paste(Image.open(io.BytesIO(page.screenshot())), (left, 0))
            left += width + GAP
    small = picture.quantize(256, Image.Quantize.FASTOCTREE)
    small.save(Path(__file__).with_name("images") / "play.png", optimize=True)
    raise SystemExit


if __name__ == "__main__":
    fewmoves.serve(port=0, no_browser=True, on_ready=photograph)
