"""Words a question or a claim with the documents' acronyms spelt out, and with their long forms shortened."""

from riverbank.read.reader import Reader
from riverbank.store.acronyms import read_glossary


def other_wordings(reader: Reader, text: str) -> list[str]:
    """A definition that a boundary guards is not used, as an answer would give it away."""
    guarded = {guard.source for guard in reader.session.guards.guards()} if reader.pool.boundaries else ()
    glossary = read_glossary(reader.session, reader.within, guarded)
    wordings = dict.fromkeys((glossary.spelt_out(text), glossary.shortened(text).text))
    return [wording for wording in wordings if wording != text]
