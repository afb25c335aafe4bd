"""Playing on the server's page, in Chromium, with a real mouse, finger and keyboard."""

import json
import re
import shutil
from contextlib import contextmanager
from dataclasses import replace
from itertools import accumulate
from urllib.parse import urlencode

import pytest
from helpers import ENDGAME, ROOT
from serving import server, wait_for_jobs

import fewmoves
from fewmoves.cards.card import card_name
from fewmoves.cards.moves import find_move
from fewmoves.cards.position import Position

pytestmark = pytest.mark.peers

DESKTOP = {"viewport": {"width": 1280, "height": 800}}
PHONE = {"viewport": {"width": 390, "height": 760}, "has_touch": True, "is_mobile": True}
ROWS_OR_COLUMNS = """Foundations: S-A
QD QC KC 3C 4C 2C KD 5C
4D JD JS 6H QS 6D 2D 9C
TD JC 8C 6C 8S 4S 5D QH
7S 9D KS 7C 6S 4H AC 8H
AH 9S TC 2S 3S TS 9H 2H
3H AD 7H 3D 5H 8D KH 7D
5S TH JH"""


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture(scope="module")
def address():
    with server() as client:
        yield client.address


class Player:
    def __init__(self, page):
        self.page = page

    def expect(self, selector):
        from playwright.sync_api import expect

        expect.set_options(timeout=30_000)
        return expect(self.page.locator(selector))

    def sees(self, **texts):
        for name, text in texts.items():
            self.expect(f"#{name}").to_contain_text(text)

    def paste(self, text):
        """Presses Ctrl-V, and waits for the outcome."""
        script = """text => {
            const clipboardData = new DataTransfer();
            clipboardData.setData("text", text);
            dispatchEvent(new ClipboardEvent("paste", { clipboardData }));
            return lastAction;
        }"""
        self.page.evaluate(script, text)

    def press(self, name):
        self.page.get_by_role("button", name=name, exact=True).click()

    def set_up(self, board):
        """Enters a fresh deal with the keys, and marks no card as face down."""
        record = board.to_dict()
        self.page.click("#new")
        self.page.click("#setUp")
        self.sees(title="Set up")
        for name, cards in [*enumerate(record["columns"], 1), ("S", record["stock"])]:
            self.page.mouse.click(*self.point(f"[data-pile='{name}']"))
            self.page.keyboard.type("".join(cards))

    def point(self, selector):
        """A point near the top of a card or a place, which no other card covers."""
        box = self.page.locator(selector).bounding_box()
        return box["x"] + box["width"] / 2, box["y"] + 5

    def make(self, board, spelt, how):
        move, page = find_move(spelt), self.page
        number = page.locator("#moves button:not(.undone)").count() + 1
        if how == "keys":
            page.keyboard.type(move.source + move.target)
        elif spelt == "S":
            (page.touchscreen.tap if how == "tap" else page.mouse.click)(
                *self.point("[data-pile=S]")
            )
        else:
            card = card_name(Position(board).pile(move.source)[-move.cards])
            target = f"F{card[1]}" if move.target == "F" else move.target
            start, end = self.point(f"[data-card='{card}']"), self.point(f"[data-pile='{target}']")
            if how == "drag":
                page.mouse.move(*start)
                page.mouse.down()
                page.mouse.move(*end, steps=2)
                page.mouse.up()
            for point in (start, end) if how != "drag" else ():
                (page.touchscreen.tap if how == "tap" else page.mouse.click)(*point)
        self.expect("#caption").to_have_text(re.compile(rf"^{number}\. "))
        assert re.search(rf"[=+]{spelt}(&|\+|$)", page.evaluate("location.hash"))
        return board.play(spelt, metric="runs")


@contextmanager
def playing(browser, address, screen=DESKTOP):
    """Opens the page, and fails on any error of its script or breach of its policy."""
    with browser.new_context(reduced_motion="reduce", **screen) as context:
        page, errors = context.new_page(), []
        page.on("pageerror", lambda error: errors.append(error))
        page.on("console", lambda line: "Security Policy" in line.text and errors.append(line.text))
        page.goto(address)
        yield Player(page)
        assert errors == []


def play(board, move):
    return board.play(move, metric="runs")


def before_a_blunder(deal):
    """A position on a shortest line, two moves before one in which a move loses, and that move."""
    line = fewmoves.solve(deal, metric="runs").moves
    boards = list(accumulate(line, play, initial=deal))
    for index, board in enumerate(boards[2:]):
        for move in board.legal_moves(metric="runs"):
            if fewmoves.decide(play(board, move), state_limit=20_000).status == "unsolvable":
                return boards[index], line[index:], move
    raise AssertionError("no move loses")


@pytest.mark.parametrize(
    ("rules", "number", "screen", "ways"),
    [
        ({"game": "freecell"}, 4, DESKTOP, ["drag", "click"]),
        ({"game": "klondike", "draw": 3}, 1, PHONE, ["tap", "drag"]),
    ],
    ids=["freecell", "klondike"],
)
def test_a_game_from_a_paste_to_a_win(browser, address, rules, number, screen, ways):
    board, line, blunder = before_a_blunder(fewmoves.deal(number, **rules))
    with playing(browser, address, screen) as player:
        page = player.page
        page.click("#new")
        for name, value in rules.items():
            page.select_option("#game" if name == "game" else f"[name={name}]", str(value))
        page.fill("#pasted", fewmoves.format_board(board))
        page.click("#start")
        player.sees(title="Board (", verdict="can be won", needed=f"needs {len(line)} more moves")
        player.expect("#peeking").to_be_visible(visible=rules["game"] == "klondike")

        for move, how in zip(line, ways, strict=False):
            board = player.make(board, move, how)
        player.sees(needed=f"needs {len(line) - 2} more moves", cost="wasted nothing")

        player.make(board, blunder, ways[0])
        player.sees(verdict="This game is lost", needed="Move 3 lost it:")
        page.reload()
        player.sees(verdict="This game is lost", needed="Move 3 lost it:")
        page.click("#undo")
        player.sees(verdict="can be won", needed=f"needs {len(line) - 2} more moves")
        page.click("#redo")
        page.click("#rewind")
        player.sees(verdict="can be won", caption="2. ")

        page.click("#hint")
        player.sees(caption="Best move: ")
        player.expect(".arrow").to_have_count(1)

        for index, move in enumerate(line[2:]):
            is_typed = move in ("S", "WF") or re.fullmatch(r"\dF", move)
            board = player.make(board, move, "keys" if is_typed and index % 3 else ways[index % 2])
        player.sees(verdict=f"Won in {len(line)} moves", needed="No win is shorter")


def test_keys_play_and_a_wasted_move_is_priced(browser, address):
    with playing(browser, f"{address}#board=2&metric=cards") as player:
        keys = player.page.keyboard
        player.sees(needed="needs 75 more moves")
        keys.type("78")
        player.sees(caption="cannot go on")
        keys.type("7aab")
        wasted = fewmoves.solve(fewmoves.deal(2).play("7A")).upper_bound
        player.sees(needed=f"needs {wasted} more", cost="wasted 1 move", caption="cell a to cell b")
        keys.type("uu")
        for key in ("ArrowRight", "Enter", "Enter"):
            keys.press(key)
        player.sees(caption="1. AS: column 1 to the foundation")


def test_a_board_is_set_up_card_by_card_and_its_best_line_played(browser, address):
    with playing(browser, address) as player:
        page = player.page
        page.click("#new")
        page.click("#setUp")
        page.click("#palette [aria-label=QS]")
        page.keyboard.type("ks")
        page.click("#done")
        player.sees(caption="missing")
        page.mouse.click(*player.point("[data-pile=FC]"))
        page.keyboard.type("kckdkhjs")
        page.click("#done")
        player.sees(needed="needs 3 more moves")
        page.click("#line")
        player.sees(verdict="Won in 3 moves")


def test_an_open_question_is_never_a_verdict_and_an_unwanted_search_stops(browser):
    with server(time_limit_s=1e-6) as client, playing(browser, client.address) as player:
        player.sees(verdict="Unknown", needed="The time ran out")
        # The server would allow no longer.
        player.expect("#longer").to_be_hidden()
    with server() as client, playing(browser, f"{client.address}#game=spider&board=1") as player:
        player.expect("#advice").to_have_attribute("aria-busy", "true")
        player.page.keyboard.type("s")
        player.sees(caption="1. deal a row")
        player.page.goto(f"{client.address}#board=11982")
        player.sees(verdict="cannot be won")
        wait_for_jobs(0)
        player.sees(verdict="cannot be won")


def test_a_guess_is_called_one_and_gives_way_to_a_win(browser, address):
    def hurried(route):
        route.continue_(post_data=route.request.post_data_json | {"time_limit_s": 1e-9})

    with playing(browser, f"{address}#board=11982") as player:
        player.page.route("**/api/{solve,hint}", hurried)
        player.page.goto(f"{address}#board=2&metric=cards")
        player.sees(verdict="Unknown")
        player.page.click("#hint")
        player.sees(caption="A guess, which may lose")
        player.page.unroute("**/api/{solve,hint}")
        player.page.click("#longer")
        player.sees(needed="needs 75 more moves", caption="Best move: ")


def test_a_random_deal_is_picked_once(browser, address):
    with playing(browser, f"{address}#board=random&ranks=5") as player:
        player.sees(title="Microsoft deal")
        number = re.search(r"board=(\d+)", player.page.evaluate("location.hash"))[1]
        shortest = fewmoves.solve(fewmoves.deal(number, ranks=5), metric="runs").upper_bound
        player.sees(title=f"deal {number} ", needed=f"needs {shortest} more")


def test_pasted_text_stays_text_and_the_page_sends_its_token(browser):
    with server(host="localhost") as client, playing(browser, client.address) as player:
        player.paste(ENDGAME)
        player.sees(needed="needs 3 more moves")
        player.paste('{"game": "<b>bold</b>", "columns": []}')
        player.sees(refusal="<b>bold</b>")
        # While a board is being set up, a paste is for that game.
        player.page.select_option("#game", "bakers")
        player.page.click("#setUp")
        player.sees(title="Set up")
        player.paste("2")
        player.sees(title="(bakers")


def test_rules_that_a_board_has_set_hold_for_the_next(browser, address):
    layout = fewmoves.format_board(fewmoves.deal(7, game="klondike"), "pysol")
    layout = layout[layout.index("Talon") :]
    with playing(browser, f"{address}#game=klondike&board=1") as player:
        player.paste(f"Draw 3\n{layout}")
        player.page.reload()
        player.page.evaluate("lastAction")
        player.page.click("#new")
        player.expect("[name=draw]").to_have_value("3")
        player.page.click("#close")
        player.paste(layout)
        player.sees(title="draw 3")
        # A board that contradicts them is asked about, and the game's own value can be chosen.
        player.paste(f"Draw 1\n{layout}")
        player.press("Cards drawn: 1")
        player.sees(title="draw 1")

        player.page.goto(f"{address}#board=11982")
        player.sees(title="11982")
        for ranks in (3, 4):
            player.paste(fewmoves.format_board(fewmoves.deal(2, ranks=ranks)))
            player.expect(".card").to_have_count(4 * ranks)
        player.page.click("#new")
        player.page.fill("#pasted", fewmoves.format_board(617))
        player.page.click("#start")
        player.expect(".card").to_have_count(52)


def test_a_remedy_is_a_button_or_points_at_its_setting(browser):
    # pytest puts its own handler of warnings in place before each test.
    with server(time_limit_s=0.01) as client, playing(browser, client.address, PHONE) as player:
        page = player.page
        player.paste(ROWS_OR_COLUMNS)
        player.expect("#refusal").to_have_text(re.compile(r"rows as on the screen\.$"))
        player.press("Read as: rows")
        player.sees(title="Board (")
        assert "board_format=rows" in page.url
        player.paste("3")
        player.sees(title="deal 3 ")
        assert "board_format" not in page.url

        player.paste(" ".join(reversed(fewmoves.format_board(1, "golf").split())))
        player.expect("#caption").to_have_text("The cards were read in dealing order.")
        player.press("Read as: columns")
        page.wait_for_url(re.compile("board_format=columns"))
        player.expect("#offers").to_be_hidden()

        player.paste(json.dumps(fewmoves.deal(2, game="bakers", cells=2).to_dict()))
        player.press("Game: Baker's Game")
        player.expect("#refusal").to_have_text("This board has 2 cells.")
        player.press("Choose cells…")
        player.expect("[name=cells]").to_be_focused()
        page.select_option("[name=cells]", "2")
        page.click("#start")
        player.sees(title="(bakers, 2 cells")


@pytest.mark.parametrize(
    "rules",
    [{"game": "spider", "ranks": 3, "columns": 4}, {"game": "klondike", "ranks": 4, "columns": 4}],
    ids=["spider", "klondike"],
)
def test_a_deal_that_is_set_up_with_no_marks_has_its_face_down_cards(browser, address, rules):
    board = fewmoves.deal(2, **rules)
    with playing(browser, f"{address}#board=1&{urlencode(rules)}") as player:
        player.sees(title="deal 1 ")
        player.set_up(board)
        player.page.click("#done")
        player.expect("#playing").to_be_visible()
        assert player.page.evaluate("here().view.position.down") == [*board.face_down]


def test_a_card_that_is_set_up_can_be_turned_over(browser, address):
    deal = fewmoves.deal(2, game="klondike", ranks=4, columns=4)
    board = replace(deal, columns=deal.columns[::-1], face_down=deal.face_down[::-1])
    with playing(browser, f"{address}#board=1&game=klondike&ranks=4&columns=4") as player:
        page = player.page
        player.sees(title="deal 1 ")
        player.set_up(board)
        page.click("#done")
        player.sees(caption="tap the last of its face-down cards")
        for column in board.columns[:2]:
            for _ in ("choose", "turn"):
                page.mouse.click(*player.point(f"[data-card='{card_name(column[-2])}']"))
        for key in ("ArrowUp", "ArrowRight", "ArrowDown", "ArrowDown"):
            page.keyboard.press(key)
        assert page.evaluate("draftPosition().down") == [3, 1, 1, 0]
        for key in ("ArrowLeft", "ArrowDown"):
            page.keyboard.press(key)
        page.click("#done")
        player.expect("#playing").to_be_visible()
        assert page.evaluate("here().view.position.down") == [3, 2, 1, 0]


def test_cards_that_are_set_up_are_not_dropped_unasked(browser, address):
    with playing(browser, f"{address}#board=1&ranks=4") as player:
        page, answers = player.page, []
        page.on("dialog", lambda dialog: dialog.accept() if answers.pop() else dialog.dismiss())
        player.paste("2")
        page.click("#new")
        page.click("#setUp")
        page.click("#palette [aria-label=AS]")
        for leave in (
            lambda: page.evaluate("history.back()"),
            lambda: player.paste("3"),
            lambda: page.click("#cancel"),
            lambda: (page.click("#new"), page.click("#start")),
            lambda: (page.click("#new"), page.click("#setUp")),
        ):
            answers.append(False)
            with page.expect_event("dialog"):
                leave()
            assert page.evaluate("lastAction.then(() => draft.placings.length)") == 1
            assert "board=2" in page.evaluate("location.hash")
        answers.append(True)
        page.evaluate("history.back()")
        player.sees(title="deal 1 ")


def test_every_game_fits_a_phone_and_can_be_played(browser, address):
    with playing(browser, address, PHONE) as player:
        page = player.page
        for game in fewmoves.games():
            board = fewmoves.deal(2, game=game)
            page.goto(f"{address}#game={game}&board=2")
            player.sees(title=f"({game}")
            boxes = page.evaluate(
                "[...document.querySelectorAll('.paper, #actions button')]"
                ".map((node) => node.getBoundingClientRect().toJSON())"
            )
            assert min(box["width"] for box in boxes) >= 35
            assert all(b["left"] >= 0 and b["right"] <= 390 and b["bottom"] <= 760 for b in boxes)
            assert page.evaluate("here().view.legalMoves.length") == len(
                board.legal_moves(metric="runs")
            )
            if board.legal_moves():
                page.evaluate("move => act(() => play(move))", board.legal_moves()[0])
                player.sees(caption="1. ")


def test_the_guides_javascript_runs(browser, address):
    [script] = re.findall(r"```js\n(.*?)```", (ROOT / "docs/server.md").read_text(), re.DOTALL)
    script = script.replace("http://127.0.0.1:8617/", address).replace("console.log", "seen.push")
    with playing(browser, address) as player:
        seen = player.page.evaluate(f"async () => {{ const seen = []; {script}; return seen; }}")
    assert seen[0] == "solved"
    assert seen[1] in fewmoves.deal(617).play("1A").legal_moves()
