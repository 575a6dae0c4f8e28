"""python with_langchain.py MODEL QUESTION, on the default store."""

import sys

from langchain_core.output_parsers import StrOutputParser
from langchain_core.prompts import ChatPromptTemplate
from langchain_core.runnables import RunnablePassthrough
from langchain_openai import ChatOpenAI

import riverbank

model, question = sys.argv[1:]
prompt = ChatPromptTemplate([("system", riverbank.ANSWER_INSTRUCTIONS), ("user", "{context}\n\nQuestion: {question}")])
with riverbank.connect() as kb:
    chain = (
        RunnablePassthrough.assign(context=lambda given: kb.rag_context(given["question"], max_tokens=800))
        | RunnablePassthrough.assign(answer=prompt | ChatOpenAI(model=model) | StrOutputParser())
        | (lambda given: kb.assess(given["answer"], given["context"]))
    )
    graded = chain.invoke({"question": question})

print(graded.epistemic_state, graded.answer)
