"""A loopback server that stands in for a model's API, with replies that were recorded."""

import hashlib
import json
import os
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path


class Replay(ThreadingHTTPServer):
    """A reply's `custom_id` is a hash of its request's messages. A request that has none gets an empty reply."""

    def __init__(self, folder: Path) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        lines = (line for file in sorted(folder.glob("*.jsonl")) for line in file.read_text("utf-8").splitlines())
        self.replies = {line["custom_id"]: line["reply"] for line in map(json.loads, lines)}
        self.unanswered: dict[str, list] = {}
        self.requests = self.characters = 0
        os.environ.update(
            RIVERBANK_MODEL_PROVIDER="openai",
            RIVERBANK_MODEL_NAME="recorded",
            OPENAI_BASE_URL=f"http://127.0.0.1:{self.server_port}/v1",
            OPENAI_API_KEY="",
        )
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def reply_to(self, messages: list[dict]) -> str:
        key = hashlib.sha256(json.dumps(messages).encode()).hexdigest()[:12]
        self.requests += 1
        self.characters += sum(len(message["content"]) for message in messages)
        if key in self.replies:
            return json.dumps(self.replies[key])
        self.unanswered[key] = messages
        return ""

    def write_unanswered(self, file: Path) -> None:
        lines = (json.dumps({"custom_id": key, "body": {"messages": own}}) for key, own in self.unanswered.items())
        file.write_text("".join(f"{line}\n" for line in lines))


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        message = {"role": "assistant", "content": self.server.reply_to(request["messages"])}
        choices = [{"index": 0, "finish_reason": "stop", "message": message}]
        reply = {"id": "1", "object": "chat.completion", "created": 1, "model": request["model"], "choices": choices}
        data = json.dumps(reply).encode()
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *_: object) -> None:
        pass
