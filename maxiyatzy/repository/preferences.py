"""Resolves the effective settings from stored values and command-line overrides."""

from collections.abc import Mapping
from dataclasses import replace

from maxiyatzy.common import i18n
from maxiyatzy.entities.results import SettingValue
from maxiyatzy.repository import settings
from maxiyatzy.repository.settings import Settings
from maxiyatzy.storage.operations import WriteSettingsOperation
from maxiyatzy.storage.save_service import SaveService


class Preferences:
    """Combines the stored settings with command-line overrides, which apply only to this run."""

    def __init__(self, save_service: SaveService, **overrides: SettingValue) -> None:
        self._save_service = save_service
        self._stored_values = dict(save_service.initial_contents.settings)
        self._overrides = overrides
        self.current = self._resolve_settings()

    def update_settings(self, **changed_settings: SettingValue) -> None:
        """Persist `changed_settings`, and discard any command-line overrides of the same settings."""
        self._overrides = {name: value for name, value in self._overrides.items() if name not in changed_settings}
        self._stored_values |= changed_settings
        self._save_service.submit_operation(WriteSettingsOperation(changed_settings))
        self.current = self._resolve_settings()

    def merge_restored_settings(self, restored_values: Mapping[str, SettingValue]) -> None:
        """Add `restored_values` for the settings that have no stored value. Existing values take precedence."""
        self._stored_values = {**restored_values, **self._stored_values}
        self.current = self._resolve_settings()

    def _resolve_settings(self) -> Settings:
        resolved_settings = settings.parse_settings(self._stored_values | self._overrides)
        return replace(resolved_settings, language=resolved_settings.language or i18n.detect_system_language())
