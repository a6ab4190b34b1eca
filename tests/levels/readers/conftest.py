import pytest

from falldamage.levels import errors


@pytest.fixture(autouse=True)
def no_unforeseen_failures(monkeypatch):
    """A designer gets one as a refusal like any other. Here it must not pass for the refusal that a test expects."""
    monkeypatch.setattr(errors, "UnforeseenError", AssertionError)
