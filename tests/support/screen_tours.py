"""Scripted navigation through every screen, for any driver in `input_drivers.py`."""


def visit_all_screens(driver):
    """Navigate with `driver` from a finished game to a new daily game, yielding each screen's label."""
    yield "ending"
    if driver.player.game.saved_game.shareable_challenge:
        driver.press_targets("challenge")
        yield "challenge"
        driver.navigate_back()
    driver.press_targets("review")
    yield "review"
    driver.press_targets("steps", "next")
    yield "every move"
    driver.navigate_back()
    driver.press_targets("decision 0")
    yield "trying again"
    driver.press_targets("give up")
    yield "the answer"
    driver.navigate_back()
    driver.press_targets("progress")
    yield "progress"
    for tab_name in ("statistics", "feats"):
        driver.press_targets(f"tab {tab_name}")
        yield f"person: {tab_name}"
    for _ in range(2):
        driver.navigate_back()
    driver.open_menu()
    yield "menu"
    driver.press_targets("phones")
    yield "the firewall"
    driver.press_targets("play")
    yield "phones"
    driver.press_targets("stop")
    driver.press_targets("settings")
    for tab_name in ("display", "device", "game"):
        driver.press_targets(f"tab {tab_name}")
        yield f"settings: {tab_name}"
    driver.press_targets("tab device", "transfer")
    yield "export and import"
    driver.navigate_back()
    driver.press_targets("erase")
    yield "erase"
    driver.press_targets("cancel")
    driver.navigate_back()
    driver.press_targets("learn", "lesson 0", "die 1")
    yield "a lesson"
    driver.press_targets("answer")
    yield "its moral"
    driver.navigate_back()
    driver.press_targets("help")
    for chapter_index in range(9):
        yield f"help {chapter_index}"
        driver.press_targets("next")
    driver.navigate_back()
    driver.navigate_back()
    driver.press_targets("records", "tab league", "old game")
    yield "old game"
    driver.navigate_back()
    for tab_name in ("league", "best", "past"):
        driver.press_targets(f"tab {tab_name}")
        yield f"records: {tab_name}"
    driver.press_targets("past 0")
    yield "past game"
    driver.press_targets("delete")
    yield "delete"
    for _ in range(3):
        driver.navigate_back()
    driver.press_targets("new game", "code")
    driver.type_text("AB3")
    driver.press_targets("done")
    yield "code"
    driver.navigate_back()
    driver.press_targets("house rules")
    yield "ready-made sheets"
    driver.press_targets("tab scoring", "next order", "next order")
    yield "house rules"
    driver.press_targets("tab rows", "row tower")
    yield "rows"
    driver.press_targets("add points", "key 3", "key 0")
    yield "fixed points"
    driver.press_targets("done")
    driver.press_targets("done")
    driver.press_targets("rules yatzy", "add person")
    driver.type_text("Åsa")
    yield "name"
    driver.press_targets("done", "done", "add bot")
    yield "new game"
    driver.press_targets("start")
    yield "a turn's start"
    driver.throw_dice()
    driver.request_hint()
    yield "the price of a hint"
    driver.navigate_back()
    driver.request_and_wait_for_hint()
    yield "hint"
    driver.open_move_comparison()
    yield "why not mine"
    driver.navigate_back()
    driver.describe_row()
    yield "what a row needs"
    driver.open_menu()
    driver.press_targets("players")
    yield "players"
    driver.press_targets("name 1", "tab edit")
    yield "person"
    driver.press_targets("merge", "person Player 1")
    yield "merge"
    driver.navigate_back()
    driver.press_targets("remove")
    yield "remove"
    for _ in range(3):
        driver.navigate_back()
    yield from visit_real_dice_screens(driver)
    driver.open_menu()
    driver.press_targets("today", "day of Åsa")
    yield "daily"
    driver.press_targets("calendar")
    yield "calendar"
    driver.press_targets("puzzles")
    yield "a puzzle"
    driver.navigate_back()
    driver.press_targets("play")
    yield "daily game"
    driver.open_menu()
    driver.press_targets("new game", "waiting")
    yield "unfinished games"


def visit_real_dice_screens(driver):
    """Navigate with `driver` from the main menu through a real-dice game, yielding screen labels."""
    driver.press_targets("new game", "rules maxi", "real dice", "start")
    yield "real dice"
    driver.enter_faces("3365")
    driver.delete_last_face()
    yield "half a roll"
    driver.enter_faces("661")
    driver.request_and_wait_for_hint()
    yield "a hint for real dice"
    driver.press_targets("sixes")
    yield "rolls used"
    driver.press_targets("number 1", "full_house", "rolls 2")
    yield "points"
    driver.press_targets("number 21")
    driver.player.wait_until(lambda: not driver.player.game.current_snapshot.is_bot_turn)
    driver.player.wait_until_settled()
    yield "a sheet to correct"
    driver.press_cell(0, "sixes")
    yield "correction"
    driver.press_targets("number 24")


def play_game_and_visit_screens(driver):
    """Play a full game with `driver`, visit every screen, and assert the page titles and game state."""
    game = driver.player.game
    driver.play_to_end()
    driver.undo_score()
    assert len(game.state.scorecard.open_rows) == 1
    driver.score_row(game.state.scorecard.open_rows[0].id)
    driver.player.wait_until_settled()
    titles_by_label = {}
    for screen_label in visit_all_screens(driver):
        titles_by_label[screen_label] = (
            driver.focus.active_page_panel.page.title if driver.focus.active_page_panel else None
        )
        if screen_label == "hint":
            assert [player.name for player in game.setup.players] == ["Player 1", "Åsa", "Pip"]
            assert (game.setup.rules.id, bool(game.saved_game.assisted_seats)) == ("yatzy", True)
        if screen_label == "daily":
            assert [scorecard.points_by_row for scorecard in game.state.scorecards[:2]] == [
                {"sixes": 24},
                {"full_house": 21},
            ]
    expected_titles = {
        "ending": "Final score",
        "every move": "Every move",
        "delete": "Delete this game?",
        "person": "Åsa",
    }
    assert titles_by_label.items() >= (expected_titles | {"help 8": "About the game"}).items()
    assert (bool(game.setup.day), game.current_snapshot.current_player.name, len(game.repository.suspended_games)) == (
        True,
        "Åsa",
        2,
    )
