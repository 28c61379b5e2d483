"""Loads the translations of what students read."""

from pathlib import Path

from grader.base.errors import UsageError
from grader.base.messages import Catalogue

SOURCE_LOCALE = "en"


def load_catalogue(locale: str, domain: str = "grader") -> Catalogue:
    if locale == SOURCE_LOCALE:
        return {}
    import polib

    folder = Path(__file__).parent.parent / "locale"
    paths = {path.parent.parent.name: path for path in folder.glob(f"*/LC_MESSAGES/{domain}.po")}
    if locale not in paths:
        known = ", ".join(sorted([SOURCE_LOCALE, *paths]))
        raise UsageError(f"There is no translation for the locale {locale!r}. Choose from: {known}.")
    entries = polib.pofile(str(paths[locale]), encoding="utf-8").translated_entries()
    return {entry.msgid: entry.msgstr for entry in entries}
