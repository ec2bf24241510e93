import pytest

pytest.register_assert_rewrite("tests.support.distribution_checks", "tests.support.installed_game")
