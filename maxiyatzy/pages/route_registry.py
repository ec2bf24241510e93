"""Registry of routes: whether remote users may open each, and its main menu entry. The menu follows this order.

A front end may add routes of its own, such as the desktop's phone invitation page.
"""

from maxiyatzy.common.i18n import N_
from maxiyatzy.pages.components.text_input import NameInputRoute
from maxiyatzy.pages.core.dialogs import DialogRoute
from maxiyatzy.pages.core.route import MenuEntry, RouteRegistration
from maxiyatzy.pages.daily.today import TodayRoute
from maxiyatzy.pages.gameplay.end_early import EndEarlyRoute
from maxiyatzy.pages.gameplay.ending import EndingRoute
from maxiyatzy.pages.gameplay.number_panel import NumberPanelRoute
from maxiyatzy.pages.gameplay.score_sheet import ScoreSheetRoute
from maxiyatzy.pages.learning.exercises import CompareMoveRoute, QuizRoute
from maxiyatzy.pages.learning.help import HelpRoute
from maxiyatzy.pages.learning.learn import LearnRoute
from maxiyatzy.pages.learning.review import DecisionRoute, ReviewRoute
from maxiyatzy.pages.main_menu import MainMenuRoute
from maxiyatzy.pages.people.person import PersonRoute
from maxiyatzy.pages.people.person_editing import MergePersonRoute
from maxiyatzy.pages.people.players import PlayersRoute
from maxiyatzy.pages.records.game_entry import EntryDateRoute, EntryTotalRoute, GameEntryRoute
from maxiyatzy.pages.records.past_game import PastGameRoute
from maxiyatzy.pages.records.records_page import RecordsRoute
from maxiyatzy.pages.settings.export_import import ExportImportRoute
from maxiyatzy.pages.settings.import_page import ImportRoute
from maxiyatzy.pages.settings.settings_page import SettingsRoute
from maxiyatzy.pages.setup.house_rules import FixedPointsRoute, HouseRulesRoute
from maxiyatzy.pages.setup.new_game import HeadStartRoute, NewGameRoute, RollOffRoute
from maxiyatzy.pages.setup.suspended_games import SuspendedGamesRoute
from maxiyatzy.pages.sharing.challenge import ShareChallengeRoute
from maxiyatzy.pages.sharing.code_input import CodeInputRoute
from maxiyatzy.pages.sharing.received_challenge import ChallengeOfferRoute, PastedTokensRoute
from maxiyatzy.pages.sharing.share_sheet import ShareSheetRoute

ROUTES = (
    RouteRegistration(MainMenuRoute),
    RouteRegistration(TodayRoute, menu_entry=MenuEntry("today", N_("Today"), "sunflowers")),
    RouteRegistration(NewGameRoute, menu_entry=MenuEntry("new game", N_("New game"), "dice")),
    RouteRegistration(PlayersRoute, menu_entry=MenuEntry("players", N_("Players"), "campfire")),
    RouteRegistration(LearnRoute, menu_entry=MenuEntry("learn", N_("Learn"), "fox")),
    RouteRegistration(RecordsRoute, menu_entry=MenuEntry("records", N_("Records"), "balloon")),
    RouteRegistration(SettingsRoute, menu_entry=MenuEntry("settings", N_("Settings"), "windmill")),
    # These have no menu entry: they open from the play screen or from another page.
    RouteRegistration(HelpRoute, allows_remote=True),
    RouteRegistration(ScoreSheetRoute, allows_remote=True),
    RouteRegistration(EndingRoute, allows_remote=True),
    RouteRegistration(ReviewRoute, allows_remote=True),
    RouteRegistration(DecisionRoute, allows_remote=True),
    RouteRegistration(QuizRoute, allows_remote=True),
    RouteRegistration(NumberPanelRoute, allows_remote=True),
    RouteRegistration(DialogRoute, allows_remote=True),
    RouteRegistration(CompareMoveRoute, allows_remote=True),
    RouteRegistration(HouseRulesRoute),
    RouteRegistration(FixedPointsRoute),
    RouteRegistration(HeadStartRoute),
    RouteRegistration(RollOffRoute),
    RouteRegistration(ShareSheetRoute),
    RouteRegistration(NameInputRoute),
    RouteRegistration(PersonRoute),
    RouteRegistration(MergePersonRoute),
    RouteRegistration(SuspendedGamesRoute),
    RouteRegistration(EndEarlyRoute),
    RouteRegistration(ExportImportRoute),
    RouteRegistration(PastedTokensRoute),
    RouteRegistration(GameEntryRoute),
    RouteRegistration(EntryDateRoute),
    RouteRegistration(EntryTotalRoute),
    RouteRegistration(ImportRoute),
    RouteRegistration(PastGameRoute),
    RouteRegistration(ShareChallengeRoute),
    RouteRegistration(CodeInputRoute),
    RouteRegistration(ChallengeOfferRoute),
)
