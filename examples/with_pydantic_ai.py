"""python with_pydantic_ai.py MODEL QUESTION, on the default store."""

import asyncio
import sys

from pydantic_ai import Agent

import riverbank


async def main(model: str, question: str) -> None:
    with riverbank.connect() as kb:
        context = kb.rag_context(question, max_tokens=800)
        async with Agent(f"openai-chat:{model}", instructions=riverbank.ANSWER_INSTRUCTIONS) as agent:
            result = await agent.run(f"{context}\n\nQuestion: {question}")
        graded = kb.assess(result.output, context)
    print(graded.epistemic_state, graded.answer)


asyncio.run(main(*sys.argv[1:]))
