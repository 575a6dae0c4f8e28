"""Puts what riverbank knows in front of a model. Run it after `make demo`."""

import riverbank

with riverbank.connect("examples/.riverbank") as kb:
    question = "How do I mitigate replica lag?"
    context = kb.rag_context(question, max_tokens=400)

print(f"{context}\n\nAnswer with citations: {question}")
