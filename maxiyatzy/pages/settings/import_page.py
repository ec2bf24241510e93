"""The import page: progress, identity questions and summary."""

from collections.abc import Iterator, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, field, replace
from pathlib import Path

from maxiyatzy.common import i18n
from maxiyatzy.common.i18n import _
from maxiyatzy.entities.import_summary import (
    MAX_CSV_NAMES,
    MAX_CSV_SIZE_MB,
    MAX_IMPORT_SIZE_MB,
    GameLabel,
    IdentityQuestion,
    ImportErrorCode,
    ImportReport,
)
from maxiyatzy.entities.people import Person
from maxiyatzy.pages.core.actions import GoBack, ReplaceRoute, bind_effect
from maxiyatzy.pages.core.builders import (
    build_button_group,
    build_heading,
    build_note,
    build_person_buttons,
    build_primary_button,
    flatten_nodes,
)
from maxiyatzy.pages.core.nodes import Action, Button, Gauge, Node, Page, Spacer, Text
from maxiyatzy.pages.core.route import PageContext, Route
from maxiyatzy.text import player_text

_MAX_LISTED_GAMES = 100
_WIDTH_EMS = 30


@dataclass(frozen=True)
class ImportRoute(Route):
    """Imports `path` on opening. Unmatched people are merged only by an answer, so closing the page loses no data."""

    path: Path
    commit_future: Future[None] | None = None
    report: ImportReport = field(default_factory=ImportReport, compare=False)
    answered_person_ids: frozenset[str] = frozenset()
    merged_pairs: tuple[tuple[str, str], ...] = ()  # (id of the merged person, id of the target)

    def handle_page_open(self, context: PageContext) -> Action:
        report = ImportReport()
        return ReplaceRoute(
            replace(self, commit_future=context.game.save_data.import_save_file(self.path, report), report=report)
        )

    def get_extra_dependencies(self, context: PageContext) -> object:
        return self._is_import_finished, round(self._progress_fraction, 2)

    def build_page(self, context: PageContext) -> Page:
        if self._is_import_finished:
            for question in self.report.summary.identity_questions:
                if candidates := self._find_merge_candidates(context, question):
                    return self._build_question_page(question, candidates)
        footer = build_button_group(
            build_primary_button("done", GoBack(), _("Done") if self._is_import_finished else _("Close"))
        )
        body = (*self._iter_status_nodes(), Spacer())
        return Page(_("Export and import"), body, footer=(footer,), initial_focus_id="done", width_ems=_WIDTH_EMS)

    @property
    def _is_import_finished(self) -> bool:
        return bool(self.commit_future and self.commit_future.done())

    @property
    def _progress_fraction(self) -> float:
        return self.report.processed_game_count / max(self.report.total_game_count, 1)

    def _find_merge_candidates(self, context: PageContext, question: IdentityQuestion) -> list[Person]:
        """Return the remaining candidates for `question`, or an empty list if it has been answered."""
        paired_ids = {person_id for pair in self.merged_pairs for person_id in pair}
        if question.person_id in self.answered_person_ids | paired_ids:
            return []
        return [
            person for person in context.people.active_people if person.id in set(question.candidate_ids) - paired_ids
        ]

    def _build_question_page(self, question: IdentityQuestion, candidates: Sequence[Person]) -> Page:
        question_template = (
            _("The file has a player called {name}. Is that one of the people on this device?")
            if question.is_imported
            else _("This device has a player called {name}. Is that one of the people in the file?")
        )
        answered_route = replace(self, answered_person_ids=self.answered_person_ids | {question.person_id})
        candidate_buttons = build_person_buttons(
            candidates, lambda person: bind_effect(answered_route._merge_people, question.person_id, person)
        )
        body = flatten_nodes(
            Text(question_template.format(name=player_text.format_player_name(question.name))),
            build_note(_("If you choose a name, their games are joined for good.")),
            Spacer(0.4),
            build_button_group(*candidate_buttons),
            Spacer(0.4),
        )
        footer = build_button_group(Button("someone else", ReplaceRoute(answered_route), _("No, someone else")))
        return Page(_("Who is who?"), body, footer=(footer,), initial_focus_id="someone else", width_ems=_WIDTH_EMS)

    def _merge_people(self, context: PageContext, person_id: str, target_person: Person) -> Action:
        if person := context.people.people_by_id.get(person_id):
            context.people.merge_person(person, target_person, is_across_devices=True)
        return ReplaceRoute(replace(self, merged_pairs=(*self.merged_pairs, (person_id, target_person.id))))

    def _iter_status_nodes(self) -> Iterator[Node]:
        report = self.report
        if not self._is_import_finished:
            count_texts = (i18n.format_number(report.processed_game_count), i18n.format_number(report.total_game_count))
            yield Gauge(_("Importing…"), count_texts, (self._progress_fraction, 1), _("Importing…"))
        elif report.error:
            yield Text(_format_import_error(report.error.error_code), "bad", is_bold=True)
            if report.error.line_number:
                yield Text(_("Line {number}").format(number=report.error.line_number) + f": {report.error.detail}")
            elif report.error.error_code in (ImportErrorCode.INACCESSIBLE, ImportErrorCode.DUPLICATE_NAME):
                yield build_note(report.error.detail)
            yield Text(_("Nothing was added."))
        else:
            yield from self._iter_summary_nodes()

    def _iter_summary_nodes(self) -> Iterator[Node]:
        summary = self.report.summary
        added_person_count = summary.added_person_count - len(self.merged_pairs)
        yield Text(_("Games added: {count}").format(count=i18n.format_number(summary.added_game_count)), is_bold=True)
        yield Text(_("People added: {count}").format(count=i18n.format_number(added_person_count)), is_bold=True)
        if summary.known_game_count:
            yield Text(
                _("Games that were here already: {count}").format(count=i18n.format_number(summary.known_game_count))
            )
        if summary.extended_game_count:
            yield Text(_("Games that were further on in the file: {count}").format(count=summary.extended_game_count))
        for name_change in summary.name_changes:
            if name_change.person_id not in dict(self.merged_pairs):
                format_arguments = {
                    "name": player_text.format_player_name(name_change.old_name),
                    "new_name": player_text.format_player_name(name_change.new_name),
                }
                template = (
                    _("{name} from the file is called {new_name} here.")
                    if name_change.is_imported
                    else _("{name} is now called {new_name}.")
                )
                yield Text(template.format(**format_arguments))
        if summary.restored_person_names:
            yield Text(
                _("Removed people who are back: {names}").format(
                    names=_format_player_names(summary.restored_person_names)
                )
            )
        if summary.diverged_games:
            yield build_heading(_("Played differently on two devices"))
            yield build_note(_("Both copies are kept. One of them is a replay, and sets no record."))
            yield from _iter_game_nodes(summary.diverged_games)
        if summary.restored_games:
            yield build_heading(_("Deleted games that are back"))
            yield from _iter_game_nodes(summary.restored_games)


def _iter_game_nodes(game_labels: Sequence[GameLabel]) -> Iterator[Text]:
    for label in game_labels[:_MAX_LISTED_GAMES]:
        yield Text(f"{i18n.format_day(label.day)} · {_format_player_names(label.player_names)}")
    if len(game_labels) > _MAX_LISTED_GAMES:
        yield Text(f"+{i18n.format_number(len(game_labels) - _MAX_LISTED_GAMES)}")


def _format_player_names(names: Sequence[str]) -> str:
    return ", ".join(map(player_text.format_player_name, names))


def _format_import_error(error_code: ImportErrorCode) -> str:
    return {
        ImportErrorCode.INACCESSIBLE: _("That file can’t be read."),
        ImportErrorCode.TOO_LARGE: _("That file is over {size} MB.").format(size=MAX_IMPORT_SIZE_MB),
        ImportErrorCode.NOT_A_SAVE_FILE: _(
            "That file is not from Maxi Yatzy, and has no columns called date, name and total."
        ),
        ImportErrorCode.NOT_UTF_8: _("That file is not from Maxi Yatzy. If it is a spreadsheet, save it as CSV UTF-8."),
        ImportErrorCode.CSV_TOO_LARGE: _("That file is over {size} MB.").format(size=MAX_CSV_SIZE_MB),
        ImportErrorCode.TOO_MANY_NAMES: _("That file has more than {count} names.").format(count=MAX_CSV_NAMES),
        ImportErrorCode.INVALID_DATE: _("Write a day that has been, like 2019-12-24."),
        ImportErrorCode.AMBIGUOUS_DATE: _("Which is the day, and which the month? Write dates like 2019-12-24."),
        ImportErrorCode.INVALID_NUMBER: _("Write the points as a whole number."),
        ImportErrorCode.INVALID_VALUE: _("Maxi Yatzy doesn’t know that value."),
        ImportErrorCode.MISSING_NAME: _("A name is missing."),
        ImportErrorCode.AMBIGUOUS_GAME: _("Which rows are one game? Number the games in a column called game."),
        ImportErrorCode.DUPLICATE_NAME: _("One game has the same name twice."),
        ImportErrorCode.CORRUPT: _("That file is damaged or cut short. Export it and send it again."),
        ImportErrorCode.UNSUPPORTED_VERSION: _("That file needs a newer version of the game."),
    }[error_code]
