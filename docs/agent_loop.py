"""One spec and one loop, for OpenAI, Anthropic and Gemini.

    python docs/agent_loop.py openai|anthropic|gemini MODEL "Any tickets on late deliveries?"

It needs that vendor's SDK, and its API key in the environment.
"""

import sys
from pathlib import Path

import toolschema

TOOLS = toolschema.load(Path(__file__).parents[1] / "fixtures/tools.yaml")
TICKETS = {"T-7": "Late delivery of order 5512", "T-8": "Wrong size"}
MOST_TURNS = 10


def search_tickets(query, limit=10, **filters):
    return [id for id, subject in TICKETS.items() if query.lower() in subject.lower()][:limit]


def get_ticket(ticket_id):
    return {"subject": TICKETS[ticket_id], "status": "open", "messages": []}


FUNCTIONS = {"search_tickets": search_tickets, "get_ticket": get_ticket}


# Each of these adds the model's turn to the history, and returns the response and its text.
def ask_openai(model, history, request):
    from openai import OpenAI

    with OpenAI() as client:
        response = client.responses.create(model=model, input=history, **request)
    history += response.output
    return response, response.output_text


def ask_anthropic(model, history, request):
    from anthropic import Anthropic

    with Anthropic() as client:
        response = client.messages.create(model=model, max_tokens=2000, messages=history, **request)
    history.append({"role": "assistant", "content": response.content})
    return response, "".join(block.text for block in response.content if block.type == "text")


def ask_gemini(model, history, request):
    from google.genai import Client

    with Client() as client:
        response = client.models.generate_content(model=model, contents=history, config=request)
    if response.parts:
        history.append(response.candidates[0].content)  # whole, with its thought signatures
    return response, "".join(part.text or "" for part in response.parts or [])


VENDORS = {
    "openai": ("openai-responses-strict", ask_openai),
    "anthropic": ("anthropic", ask_anthropic),
    "gemini": ("gemini", ask_gemini),
}


def run(call):
    if isinstance(call, toolschema.InvalidCall):
        return call  # it tells the model what to correct
    try:
        return FUNCTIONS[call.name](**call.arguments)
    except Exception as error:
        return error


def main(vendor, model, question):
    target, ask = VENDORS[vendor]
    tools = TOOLS.convert(target, only=FUNCTIONS, reshape=True)
    history = [question if vendor == "gemini" else {"role": "user", "content": question}]
    for _ in range(MOST_TURNS):
        response, text = ask(model, history, tools.request())
        calls = tools.calls(response)
        if not calls:
            return text
        history += tools.results((call, run(call)) for call in calls)
    return f"No answer in {MOST_TURNS} turns."


if __name__ == "__main__":
    print(main(*sys.argv[1:]))
