"""A scripted model on a loopback port, which answers in the form of the API that is asked."""

import json
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple


class Http(NamedTuple):
    """A response to send as it is. Status 0 hangs up instead."""

    status: int
    body: object = ""
    headers: dict | None = None


class Received(NamedTuple):
    path: str
    headers: dict
    body: dict


def error(status, message="No.", **fields):
    return Http(status, {"error": {"message": message, **fields}}, {"Retry-After": "0"})


def chat(calls, reason=None):
    made = [
        {"id": id, "type": "function", "function": {"name": name, "arguments": json.dumps(args)}}
        for id, name, args in calls
    ]
    message = {"role": "assistant", **({"tool_calls": made} if made else {"content": "Done."})}
    choice = {"message": message, "finish_reason": reason or ("tool_calls" if made else "stop")}
    return {"choices": [choice], "usage": {"prompt_tokens": 100, "completion_tokens": 10}}


def responses(calls):
    made = [
        {"type": "function_call", "call_id": id, "name": name, "arguments": json.dumps(args)}
        for id, name, args in calls
    ]
    content = [{"type": "output_text", "text": "Done."}]
    output = made or [{"type": "message", "role": "assistant", "content": content}]
    usage = {"input_tokens": 100, "output_tokens": 10}
    return {"status": "completed", "output": output, "usage": usage}


def messages(calls):
    made = [{"type": "tool_use", "id": id, "name": name, "input": args} for id, name, args in calls]
    thinking = {"type": "thinking", "thinking": "Hm.", "signature": "signed"}
    return {
        "role": "assistant",
        "content": [thinking, *(made or [{"type": "text", "text": "Done."}])],
        "stop_reason": "tool_use" if made else "end_turn",
        "usage": {"input_tokens": 40, "cache_read_input_tokens": 60, "output_tokens": 10},
    }


def generate_content(calls):
    made = [{"functionCall": {"name": name, "args": args}} for _, name, args in calls]
    parts = [{"text": "Hm.", "thought": True}, *(made or [{"text": "Done."}])]
    usage = {"promptTokenCount": 100, "candidatesTokenCount": 4, "thoughtsTokenCount": 6}
    candidate = {"content": {"role": "model", "parts": parts}, "finishReason": "STOP"}
    return {"candidates": [candidate], "usageMetadata": usage}


def interactions(calls):
    made = [
        {"type": "function_call", "id": id, "name": name, "arguments": args}
        for id, name, args in calls
    ]
    return {
        "status": "requires_action" if made else "completed",
        "steps": made or [{"type": "model_output", "content": [{"type": "text", "text": "Done."}]}],
        "usage": {"total_input_tokens": 100, "total_output_tokens": 10},
    }


def converse(calls):
    made = [{"toolUse": {"toolUseId": id, "name": name, "input": args}} for id, name, args in calls]
    return {
        "output": {"message": {"role": "assistant", "content": made or [{"text": "Done."}]}},
        "stopReason": "tool_use" if made else "end_turn",
        "usage": {"inputTokens": 100, "outputTokens": 10},
    }


def ollama_chat(calls):
    made = [{"function": {"name": name, "arguments": args}} for _, name, args in calls]
    message = {"role": "assistant", "content": "" if made else "Done.", "tool_calls": made}
    return {"message": message, "done_reason": "stop", "prompt_eval_count": 100, "eval_count": 10}


FORMS = {
    "/chat/completions": chat,
    "/responses": responses,
    "/v1/messages": messages,
    "/v1beta/models/m:generateContent": generate_content,
    "/v1beta/interactions": interactions,
    "/model/m/converse": converse,
    "/api/chat": ollama_chat,
}


class ModelServer(ThreadingHTTPServer):
    """`script` takes a request's body, and gives `Http` or a list of names and arguments."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.script = lambda body: []
        self.received = []

    @property
    def bodies(self):
        return [request.body for request in self.received]

    def answer(self, *answers):
        """Give these answers in order, and then the last again and again."""
        waiting = list(answers)
        self.script = lambda body: waiting.pop(0) if waiting[1:] else waiting[0]


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        headers = {name.lower(): value for name, value in self.headers.items()}
        self.server.received.append(Received(self.path, headers, body))
        answer = self.server.script(body)
        if not isinstance(answer, Http):
            calls = [(f"call_{number}", *call) for number, call in enumerate(answer)]
            answer = Http(200, FORMS[self.path](calls))
        if not answer.status:
            return
        text = answer.body if isinstance(answer.body, str) else json.dumps(answer.body)
        self.send_response(answer.status)
        for name, value in (answer.headers or {}).items():
            self.send_header(name, value)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(text.encode())

    def log_message(self, *arguments):
        pass
