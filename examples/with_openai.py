"""python with_openai.py MODEL QUESTION, on the default store."""

import sys

from openai import OpenAI

import riverbank

model, question = sys.argv[1:]
with riverbank.connect() as kb, OpenAI() as client:
    context = kb.rag_context(question, max_tokens=800)
    messages = [
        {"role": "system", "content": riverbank.ANSWER_INSTRUCTIONS},
        {"role": "user", "content": f"{context}\n\nQuestion: {question}"},
    ]
    reply = client.chat.completions.create(model=model, messages=messages)
    graded = kb.assess(reply.choices[0].message.content, context)

print(graded.epistemic_state, graded.answer)
