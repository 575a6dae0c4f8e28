"""A loopback server that speaks the model providers' protocols, to play the faults that real ones have."""

import json
import re
import threading
import time
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Request:
    path: str
    headers: dict
    body: dict
    at: float

    @property
    def text(self):
        content = self.body["messages"][-1]["content"]
        return content if isinstance(content, str) else "".join(part["text"] for part in content)

    @property
    def prompt(self):
        return json.dumps([self.body.get("system"), self.body["messages"]], ensure_ascii=False)

    @property
    def tokens(self):
        """Providers count the schema as input."""
        return (len(self.prompt) + len(str(self.body.get("response_format", "")))) // 4

    @property
    def limit(self):
        return self.body.get("max_tokens") or self.body.get("max_completion_tokens")


@dataclass
class Reply:
    text: str | None
    finish: str = "stop"
    extra: dict = field(default_factory=dict)


@dataclass
class Failure:
    status: int
    message: str
    headers: dict = field(default_factory=dict)


def claim(subject, predicate, value, quote, level="HIGH", basis="documented_fact", **more):
    confidence = {"level": level, "basis": basis, "reasoning": "" if level == "HIGH" else "It is unclear."}
    return {
        "quote": quote,
        "subject": subject,
        "predicate": predicate,
        "value": value,
        "confidence": confidence,
        **more,
    }


def claims(*listed):
    return json.dumps({"claims": listed})


def faithful(request):
    """What a good model would say of sentences like "Acme sits in Oslo." """
    found = re.finditer(r"([A-Z]\w*) sits in (\w+)\.", request.text)
    return claims(*(claim(one[1], "city", one[2], one[0]) for one in found))


def confirming(request):
    """Has every statement support each claim."""
    statements, listed = request.text.split("\n=== claims ")
    numbers = list(map(int, re.findall(r"^(\d+) ", statements, re.MULTILINE)))
    decision = {"supporting": numbers, "contradicting": []}
    return json.dumps({"decisions": [decision] * len(re.findall(r"^Claim \d+:", listed, re.MULTILINE))})


class ScriptedServer(ThreadingHTTPServer):
    """`script` gives the reply to each request. The client's probes of the context window are not shown to it.

    Nor are the requests to check claims, which go to `judge` unless that is None.
    """

    request_queue_size = 64

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.script, self.requests, self.window = faithful, [], 10**9
        self.probe, self.probes, self.cached = lambda _: Reply("{", "length"), [], 0
        self.judge, self.judged = confirming, []
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def handle_error(self, request, client_address):
        """A client may hang up."""

    def answer(self, request):
        if request.text.endswith(" one" * 16):
            self.probes.append(request)
            return self.probe(request)
        is_for_the_judge = self.judge and "You check claims" in request.prompt
        (self.judged if is_for_the_judge else self.requests).append(request)
        reply = (self.judge if is_for_the_judge else self.script)(request)
        return Reply(reply) if isinstance(reply, str) else reply


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        request = Request(self.path, {key.lower(): one for key, one in self.headers.items()}, body, time.monotonic())
        reply = self.server.answer(request)
        if isinstance(reply, Failure):
            self._send(reply.status, json.dumps({"error": {"message": reply.message}}).encode(), reply.headers)
        elif isinstance(reply, Reply):
            used = min(request.tokens, self.server.window), len(reply.text or "") // 4, self.server.cached
            form = _anthropic if "/messages" in self.path else _openai
            self._send(200, json.dumps(form(request, reply, *used)).encode(), {})
        elif reply is not None:
            self._send(200, reply, {})

    def _send(self, status, data, headers):
        self.send_response(status)
        for name, value in {"Content-Type": "application/json", "Content-Length": len(data), **headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *_):
        pass


def _openai(request, reply, taken, given, cached):
    message = {"role": "assistant", "content": reply.text, **reply.extra}
    return {
        "id": "1",
        "object": "chat.completion",
        "created": 1,
        "model": request.body["model"],
        "choices": [{"index": 0, "finish_reason": reply.finish, "message": message}],
        "usage": {
            "prompt_tokens": taken,
            "completion_tokens": given,
            "total_tokens": taken + given,
            "prompt_tokens_details": {"cached_tokens": cached},
        },
    }


def _anthropic(request, reply, taken, given, cached):
    return {
        "id": "1",
        "type": "message",
        "role": "assistant",
        "model": request.body["model"],
        "content": [{"type": "text", "text": reply.text}],
        "stop_reason": "max_tokens" if reply.finish == "length" else "end_turn",
        "usage": {"input_tokens": taken - cached, "output_tokens": given, "cache_read_input_tokens": cached},
    }
