"""The words that mail programs write around an earlier message, and that people sign with. All are in lower case."""

# The labels of an earlier message's header, by what they mean. Only a mail program calls the date "sent".
HEADER_LABELS = {
    label: meaning
    for meaning, labels in {
        "from": "from, von, de, da, van, fra, från, od",
        "sent": "sent, gesendet, envoyé, enviado, enviado el, enviada em, inviato, verzonden, sendt, skickat, wysłano",
        "date": "date, datum, fecha, data, dato",
        "to": "to, an, à, a, para, aan, til, till, do",
        "subject": "subject, betreff, objet, asunto, assunto, oggetto, onderwerp, emne, ämne, temat",
        "other": "cc, bcc, kopi, kopia, reply-to, importance, attachments, organization, organisation",
    }.items()
    for label in labels.split(", ")
}
REPLY_PREFIXES = ("re", "aw", "sv", "antw", "odp")
FORWARD_PREFIXES = ("fw", "fwd", "wg", "tr", "rv", "enc")
FORWARDED = (
    "forwarded message",
    "begin forwarded message",
    "weitergeleitete nachricht",
    "anfang der weitergeleiteten nachricht",
    "message transféré",
    "début du message réexpédié",
    "mensaje reenviado",
    "inicio del mensaje reenviado",
)
ORIGINAL = ("original message", "ursprüngliche nachricht", "message d'origine", "mensaje original")
WROTE = ("wrote", "schrieb", "écrit", "escribió", "escreveu", "scritto", "schreef", "skrev")
# With these, a sender says that the answers stand within the earlier message.
WITHIN = ("inline", "in-line", "below", "unten", "ci-dessous", "abajo")
SIGN_OFFS = ("regards", "wishes", "thanks", "thank you", "cheers", "sincerely", "best")
