import pytest

from riverbank.sparql.evaluate.translations import Translations


@pytest.fixture
def translated(monkeypatch):
    """Lists the SPARQL queries for which no plan was kept."""
    made, plan = [], Translations.plan

    def noting(translations, template, *others):
        kept = list(translations._plans.values())
        found = plan(translations, template, *others)
        if not any(found is earlier for earlier in kept):
            made.append(template.pattern)
        return found

    monkeypatch.setattr(Translations, "plan", noting)
    return made
