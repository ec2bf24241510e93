"""A user's stack of open pages, and the execution of their actions."""

from dataclasses import replace

from maxiyatzy.common import i18n
from maxiyatzy.game.commands import Command, ScoreRow
from maxiyatzy.game.events import Event
from maxiyatzy.game.rejections import EligibilityWarning, Rejection, RejectionCode, RejectionReason
from maxiyatzy.game.snapshot import GameSnapshot
from maxiyatzy.pages.core.actions import (
    CallEffect,
    CloseAll,
    GoBack,
    OpenRoute,
    ReplaceRoute,
    ScrollTo,
    SendCommand,
    ShowError,
)
from maxiyatzy.pages.core.builders import build_warning
from maxiyatzy.pages.core.dialogs import build_eligibility_dialog
from maxiyatzy.pages.core.nodes import Action, Page
from maxiyatzy.pages.core.route import FrontEnd, PageContext, Route
from maxiyatzy.pages.gameplay import score_entry
from maxiyatzy.pages.route_registry import ROUTES
from maxiyatzy.repository.query_cache import QueryCache
from maxiyatzy.session import GameSession
from maxiyatzy.text import player_text


class OpenPage:
    """An open page, which is rebuilt when any of its dependencies changes."""

    def __init__(self, route: Route, context: PageContext) -> None:
        self.route = route
        self.context = context
        self.pending_scroll: ScrollTo | None = None  # cleared when the renderer consumes it
        self._page = Page("")
        self._built_dependencies: tuple[object, ...] = ()

    @property
    def is_stale(self) -> bool:
        return self.context.query_cache.has_updates or self._built_dependencies != self._collect_dependencies()

    @property
    def page(self) -> Page:
        """The current page. The same object is returned for as long as rebuilding gives an equal value."""
        if self.is_stale:
            context = self.context
            context.query_cache.begin_query_pass()
            self._built_dependencies = self._collect_dependencies()
            page = self.route.build_page(context)
            if context.error_message:
                page = replace(page, header=(*page.header, build_warning(context.error_message)))
            if page != self._page:
                self._page = page
        return self._page

    def pop_pending_scroll(self) -> ScrollTo | None:
        scroll_request, self.pending_scroll = self.pending_scroll, None
        return scroll_request

    def _collect_dependencies(self) -> tuple[object, ...]:
        context = self.context
        return (
            self.route,
            self.route.get_extra_dependencies(context),
            context.error_message,
            context.front_end.sender,
            context.game.displayed_snapshot,
            context.game.seats.remote_player_ids,
            context.repository.suspended_games,
            context.repository.get_today(),
            context.people.people_by_id,
            context.preferences.current,
            context.session.achievements.unlocked,
            i18n.get_language(),
        )


class Navigator:
    """Holds a stack of open pages, with the top page last, and executes actions on it."""

    def __init__(self, session: GameSession, front_end: FrontEnd) -> None:
        self._session = session
        self._front_end = front_end
        self.open_pages: list[OpenPage] = []

    @property
    def top_page(self) -> OpenPage | None:
        return self.open_pages[-1] if self.open_pages else None

    @property
    def anchor_id(self) -> str:
        """The id of the play screen's cell that the only open page is displayed beside, or ""."""
        return self.open_pages[0].page.anchor_id if len(self.open_pages) == 1 else ""

    def create_context(self, freezes_queries: bool = False) -> PageContext:
        return PageContext(
            self._session, self._front_end, ROUTES, QueryCache(self._session.repository, freezes_queries)
        )

    def create_detached_page(self, route: Route) -> OpenPage:
        """Open `route` outside the page stack. `route.handle_page_open` must not return an action."""
        open_page = OpenPage(route, self.create_context(route.freezes_queries))
        opening_action = route.handle_page_open(open_page.context)
        assert opening_action is None, (
            f"{type(route).__name__}.handle_page_open returned {opening_action!r}, expected None"
        )
        return open_page

    def perform_action(self, action: Action) -> None:
        self._clear_error_message()
        self._execute_action(action)
        self._front_end.handle_pages_changed()

    def dispatch_command(self, command: Command, base_snapshot: GameSnapshot) -> list[Event] | Rejection:
        """Dispatch the play screen's `command` against `base_snapshot`.

        Opens a prompt if the command needs confirmation or a roll count.
        """
        self._clear_error_message()
        dispatch_result = self._session.dispatch_command(command, self._front_end.sender, base_snapshot)
        if isinstance(dispatch_result, Rejection):
            if prompt_action := self._build_follow_up_prompt(
                dispatch_result.reason, SendCommand(command, base_snapshot)
            ):
                self.perform_action(prompt_action)
            else:
                self._front_end.show_rejection(dispatch_result.reason)
        return dispatch_result

    def _clear_error_message(self) -> None:
        if self.top_page:
            self.top_page.context.error_message = ""

    def _execute_action(self, action: Action | None) -> None:
        top_page = self.top_page
        match action:
            case tuple():
                for step in action:
                    self._execute_action(step)
            case OpenRoute(route) if (context := self.create_context(route.freezes_queries)).can_open_route(
                type(route)
            ):
                self.open_pages.append(OpenPage(route, context))
                self._execute_action(route.handle_page_open(context))
            case GoBack(route_type):
                matching_indices = [
                    index for index, open_page in enumerate(self.open_pages) if isinstance(open_page.route, route_type)
                ]
                del self.open_pages[max(matching_indices, default=len(self.open_pages)) :]
            case CloseAll():
                self.open_pages.clear()
            case SendCommand():
                self._dispatch_page_command(action)
            case CallEffect(effect, arguments):
                self._execute_action(effect(top_page.context if top_page else self.create_context(), *arguments))
            case ReplaceRoute(route) if top_page:
                top_page.route = route
            case ScrollTo() if top_page:
                top_page.pending_scroll = action
            case ShowError(error_message) if top_page:
                top_page.context.error_message = error_message

    def _dispatch_page_command(self, send_step: SendCommand) -> None:
        dispatch_result = self._session.dispatch_command(
            send_step.command, self._front_end.sender, send_step.base_snapshot, send_step.confirmed
        )
        if not isinstance(dispatch_result, Rejection):
            self._execute_action(send_step.on_success)
        elif prompt_action := self._build_follow_up_prompt(dispatch_result.reason, send_step):
            self._execute_action(prompt_action)
        elif self.top_page:
            self._execute_action(ShowError(player_text.format_rejection(dispatch_result.reason)))
        else:
            self._front_end.show_rejection(dispatch_result.reason)

    def _build_follow_up_prompt(self, reason: RejectionReason, send_step: SendCommand) -> OpenRoute | None:
        if isinstance(reason, EligibilityWarning):
            return OpenRoute(build_eligibility_dialog(reason, replace(send_step, confirmed=True)))
        if reason is RejectionCode.ROLL_COUNT_REQUIRED and isinstance(send_step.command, ScoreRow):
            snapshot = self._session.game.current_snapshot
            return OpenRoute(score_entry.RollCountRoute(snapshot, snapshot.state.current_seat, send_step.command.row))
        return None
