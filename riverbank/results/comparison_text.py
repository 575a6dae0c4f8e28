"""Says in words what "no conflicts" rests on, for the commands, lint and the web app alike."""

from riverbank.results.compiles import Comparison
from riverbank.text.counts import counted


def compared_by(compared: Comparison) -> str:
    by_words = f"{counted(compared.by_words, 'statement')} by words and quantities"
    if compared.judge == "llm":
        models = f" ({', '.join(compared.models)})" if compared.models else ""
        return f"{by_words}, and {compared.by_meaning:,} by an LLM{models}"
    return (
        f"{by_words}, and {compared.by_meaning:,} by meaning (local models)" if compared.judge == "local" else by_words
    )


def unfinished(compared: Comparison) -> str:
    """What the judge has yet to do, or "" if nothing."""
    if compared.judge != "llm":
        return f"Still uncompared: {compared.uncompared:,} await the next compile." if compared.uncompared else ""
    parts = (
        compared.uncompared and f"{compared.uncompared:,} of {counted(compared.by_words, 'statement')} to read",
        compared.unchallenged and f"{counted(compared.unchallenged, 'pair')} to challenge",
    )
    left = " and ".join(part for part in parts if part)
    return f"Still uncompared: the llm judge has {left}, so there may be more conflicts." if left else ""


def limits_reached(compared: Comparison) -> str:
    """The llm judge reads every statement, however common its words."""
    if not compared.crowded or compared.judge == "llm":
        return ""
    return (
        f"Limit reached: {counted(compared.crowded, 'statement')} with very common words were compared with those "
        "worded the same, and not searched for looser matches."
    )
