"""The page, in Chromium, on a desktop's screen and on a phone's."""

import html
import json
import re
import subprocess
from dataclasses import replace
from itertools import accumulate

import pytest

import fewmoves

DESKTOP, PHONE = (1280, 800), (390, 760)
HELPERS = """
const get = (id) => page.document.getElementById(id);
const all = (selector) => [...page.document.querySelectorAll(selector)];
const text = (id) => get(id).textContent;
const box = (node) => node.getBoundingClientRect();
const press = (key) => page.dispatchEvent(new page.KeyboardEvent("keydown", { key }));
const wait = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
"""


def seen_by(script, path, size=DESKTOP):
    """What the script, playing the user, puts into `seen`. A frame gives the screen its size."""
    assert not re.search(r"https?://", path.read_text())
    host = path.with_name("host.html")
    host.write_text(
        f'<iframe width="{size[0]}" height="{size[1]}" srcdoc="{html.escape(path.read_text())}">'
        f"</iframe><script>onload = async () => {{ const page = frames[0], seen = []; {HELPERS}"
        f"{script}; document.body.textContent = JSON.stringify(seen); }}</script>"
    )
    flags = ["--headless", "--no-sandbox", "--disable-background-networking", "--hide-scrollbars"]
    flags += ["--dump-dom", "--virtual-time-budget=60000", f"--user-data-dir={path.parent / 'p'}"]
    dom = subprocess.run(["chromium", *flags, host.as_uri()], capture_output=True, text=True).stdout
    return json.loads(html.unescape(re.search(r"<body>(\[.*\])</body>", dom, re.DOTALL)[1]))


def replay_page(tmp_path, board, solution):
    path = tmp_path / "page.html"
    fewmoves.write_page(path, board, fewmoves.verify_solution(board, solution))
    return path


@pytest.fixture
def analysis_page(tmp_path):
    """Deal 2, where a card visits a cell for nothing before a perfect game."""
    path, board = tmp_path / "page.html", fewmoves.deal(2)
    first = fewmoves.solve(board).moves[0]
    opening = [first, "7D", "DC"]
    for move in opening:
        board = board.play(move)
    return path, fewmoves.analyze(2, [*opening, *fewmoves.solve(board).moves], html=path)


def test_a_name_stays_text(tmp_path):
    board = replace(fewmoves.deal(2), name="</script><b>")
    fewmoves.analyze(board, "1A", html=tmp_path / "page.html", state_limit=1)
    assert "<b>" not in (tmp_path / "page.html").read_text()


@pytest.mark.peers
def test_the_page_plays_a_solution(tmp_path):
    script = """
        const look = () => seen.push(text("counter") + text("ending"));
        seen.push(all(".card").length);
        press("ArrowRight"); press("ArrowRight"); press("ArrowLeft");
        get("forward").click(); look();
        get("slider").value = 40; get("slider").dispatchEvent(new Event("input")); look();
        get("play").click(); await wait(50000); look()"""
    seen = seen_by(script, replay_page(tmp_path, 2, fewmoves.solve(2).moves))
    assert seen == [52, "2 / 75", "40 / 75", "75 / 75Won"]


@pytest.mark.peers
def test_the_page_stops_at_an_illegal_move(tmp_path):
    script = "get('play').click(); await wait(5000); seen.push(text('counter'), text('ending'))"
    counter, ending = seen_by(script, replay_page(tmp_path, 2, "1F 1F 1A"))
    assert counter == "1 / 1"
    assert "move 2: 3H cannot go home before AH" in ending


@pytest.mark.peers
@pytest.mark.parametrize("size", [DESKTOP, PHONE])
def test_the_page_leads_from_mistake_to_mistake(analysis_page, size):
    path, analysis = analysis_page
    script = """
        const look = () => seen.push([text("counter"), text("better"), all(".arrow").length]);
        seen.push(all("#moves .wastes").map((row) => row.firstChild.textContent));
        press("n"); look(); get("nextMistake").click(); look(); press("p"); look();
        all("#moves button")[30].click(); look();
        const clientX = box(get("chart")).right - 1;
        get("chart").dispatchEvent(new page.MouseEvent("click", { clientX })); look()"""
    marked, *looks = seen_by(script, path, size)
    length, (_, second, third, *_) = len(analysis.steps), analysis.steps
    assert marked == ["2", "3"]
    assert looks == [
        [f"1 / {length}", f"Better: {second.better_in_words}", 2],
        [f"2 / {length}", f"Better: {third.better_in_words}", 2],
        [f"1 / {length}", f"Better: {second.better_in_words}", 2],
        [f"30 / {length}", "", 0],
        [f"{length} / {length}", "", 0],
    ]


@pytest.mark.peers
def test_the_better_move_is_drawn_from_its_card(analysis_page):
    path, analysis = analysis_page
    script = """
        press("n"); all(".card").forEach((card) => card.getAnimations()[0]?.finish());
        const outline = box(all(".arrow.better rect")[0]);
        const isUnder = (card) => Math.hypot(box(card).x - outline.x, box(card).y - outline.y) < 6;
        seen.push(all(".card").find(isUnder).querySelector("text").textContent)
    """
    assert seen_by(script, path) == [analysis.steps[1].better_in_words[0].replace("T", "10")]


@pytest.mark.peers
@pytest.mark.parametrize(
    ("game", "least_width"),
    [("freecell", 45), ("eight-off", 45), ("black-hole", 45), ("spider", 35), ("klondike", 45)],
)
def test_a_phone_shows_large_cards_and_buttons_on_its_first_screen(tmp_path, game, least_width):
    board, path = fewmoves.deal(2, game=game), tmp_path / "page.html"
    fewmoves.analyze(board, board.legal_moves()[:1], html=path, state_limit=1)
    script = """
        const cards = all(".card .paper").map(box);
        const buttons = all("#controls button, body:not(.flawless) #jumps button").map(box);
        seen.push(Math.min(...cards.map((card) => card.width)));
        seen.push(Math.min(...buttons.map((b) => b.height)));
        seen.push(page.document.documentElement.scrollWidth);
        seen.push([...cards, ...buttons].every(({ left, right, bottom }) =>
            left >= 0 && right <= page.innerWidth && bottom <= page.innerHeight))"""
    card_width, button_height, page_width, all_are_in_view = seen_by(script, path, PHONE)
    assert card_width >= least_width
    assert button_height >= 44
    assert page_width == PHONE[0]
    assert all_are_in_view


@pytest.mark.peers
def test_on_a_phone_the_page_fills_the_screen_with_the_chart_in_view(tmp_path, analysis_page):
    optimum = tmp_path / "optimum.html"
    fewmoves.solve(2, html=optimum)
    for path in (optimum, analysis_page[0]):
        [bottom] = seen_by('seen.push(box(get("chart")).bottom)', path, PHONE)
        assert PHONE[1] - 20 < bottom <= PHONE[1]


@pytest.mark.peers
def test_the_page_makes_the_automatic_moves_that_the_player_does_not(tmp_path):
    path = tmp_path / "page.html"
    fewmoves.solve(28527, metric="player", autoplay="greedy", html=path)
    script = """
        press("End");
        seen.push(text("counter"), text("outlook"));
        seen.push(new Set(all(".card").map((card) => card.style.transform)).size)"""
    assert seen_by(script, path) == ["9 / 9", "The game is won.", 4]


@pytest.mark.peers
def test_the_page_plays_klondikes_draws_and_a_card_that_comes_back(tmp_path):
    board, moves = fewmoves.deal(1, game="klondike", draw=3), ["6F", "S", "W3", "53", "65", "FH6"]
    script = """
        const at = (name) => all(".card").filter((card) => {
            const [slot] = all(`[data-pile=${name}]`);
            const [x, y] = card.style.transform.match(/[\\d.]+/g);
            return +y === +slot.getAttribute("y") && +x === +slot.getAttribute("x");
        }).length;
        for (const key of ["End", "ArrowLeft"]) {
            press(key);
            seen.push([at("S"), all(".down").length, ["FC", "FD", "FH", "FS"].map(at)]);
        }"""
    positions = list(accumulate(moves, fewmoves.Board.play, initial=board))[:-3:-1]
    assert seen_by(script, replay_page(tmp_path, board, moves)) == [
        [len(each.stock), len(each.stock) + sum(each.face_down), list(each.foundations)]
        for each in positions
    ]
