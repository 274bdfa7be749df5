import asyncio

from langchain_openai import ChatOpenAI

from callnext.adapters.langchain import adapt
from callnext.middleware import redact_output

agent = adapt(ChatOpenAI(model="gpt-4.1-mini"), middleware=[redact_output()])
state = asyncio.run(agent.ainvoke({"messages": ["Who booked my trip?"]}))
print(state["messages"][-1].text)
