import unicodedata

import pytest

from riverbank.text.languages import language_of
from riverbank.text.stems import words

PAGES = {
    "de": "# Arbeit\n\n## Zeiten\n\nÜberstunden werden am Monatsende vergütet.\n\n## Räume\n\n"
    "Die Schlüssel liegen beim Empfang.\n\n## Fahrten\n\nDer Zuschuss für die Straßenbahn beträgt 40 Euro.\n\n"
    "## Technik\n\nDie Bildschirmgröße ist frei wählbar.\n\n## Essen\n\nDas Fruehstueck beginnt um acht.\n",
    "fr": "# Travail\n\n## Repas\n\nLes titres-restaurant sont distribués le premier lundi.\n\n"
    "## Accès\n\nL'accueil ferme à dix-huit heures.\n",
    "es": "# Trabajo\n\n## Viajes\n\nLos billetes se reservan con dos semanas de antelación.\n\n"
    "## Equipo\n\nEl portátil se renueva cada tres años.\n",
    "en": "# Kitchen\n\nThe pot is washed on Fridays.\n",
}
ANSWERED = {
    "Ueberstunden": "Überstunden",
    "Uberstunden": "Überstunden",
    "Bildschirmgroesse": "Bildschirmgröße",
    "Frühstück": "Fruehstueck",
    unicodedata.normalize("NFD", "Wann gibt es Frühstück?"): "Fruehstueck",
    "Wo finde ich die Schluessel?": "Schlüssel",
    "Wie hoch ist der Zuschuss für die Strassenbahn im Monat?": "Zuschuss",
    "Welche Zuschüsse gibt es?": "Zuschuss",
    "Wann wird eine Überstunde bezahlt?": "Überstunden",
    "À quelle heure est-ce que l'accueil ferme ?": "accueil",
    "Quand reçoit-on les titres-restaurant ?": "titres",
    "¿Cuándo hay que reservar un billete?": "billetes",
    "Cada cuanto se renueva el portatil?": "portátil",
    "¿Qué pasa con los portátiles?": "portátil",
}


def test_a_question_in_another_language_finds_its_passage(project):
    project.compile(**PAGES)
    for question, word in ANSWERED.items():
        answer = project.kb.ask(question)
        assert answer.epistemic_state != "UNKNOWN", question
        assert word in answer.answer, question


def test_sharing_only_small_words_is_no_answer_and_a_near_miss_is_not_known(project):
    project.compile(**PAGES)
    for question in ("Wie hoch ist die Miete für das Lager?", "¿Dónde se aparca el coche?", "When is the poet paid?"):
        assert project.kb.ask(question).epistemic_state == "UNKNOWN", question
    for question in ("Wer vergütet Überstunden?", "Wo ist der Empfang?", "Pourquoi l'accueil ferme ?"):
        assert project.kb.ask(question).epistemic_state == "UNCERTAIN", question


@pytest.mark.parametrize(
    ("question", "language"),
    [
        ("Wo ist der Code of Conduct?", "german"),
        ("Was ist Gleitzeit?", "german"),
        ("Was kostet der Parkplatz?", "german"),
        ("Comment poser un jour ?", "french"),
        ("Was Anna von der Heide born in Ulm?", None),
        ("Mia's desk?", None),
        ("Combien de jours ai-je ?", "french"),
        ("¿Vacaciones?", "spanish"),
        ("Quanti giorni di ferie ho?", "italian"),
        ("Quantos dias de férias tenho?", "portuguese"),
        ("Hoeveel vakantiedagen heb ik?", "dutch"),
        ("Was Ana de la Vega born in Lima?", None),
        ("Who directed Wo ist Fred?", None),
        ("Where did the director of Qui est là die?", None),
        ("Comment on a pull request", None),
        ("MIT license?", None),
        ("per diem in Rio de Janeiro", None),
        ("", None),
    ],
)
def test_a_question_is_english_unless_its_small_words_say_otherwise(question, language):
    found = language_of(question, words(question))
    assert (found and found.name) == language
