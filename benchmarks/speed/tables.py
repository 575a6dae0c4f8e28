"""Writes a Markdown table a row at a time, so that a long run shows what it has."""


def duration(seconds: float) -> str:
    return f"{seconds:.2f} s" if seconds >= 0.2 else f"{seconds * 1000:.1f} ms"


def print_row(*cells: str) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


def print_header(*names: str) -> None:
    print()
    print_row("", *names)
    print("|---" * (len(names) + 1) + "|")
