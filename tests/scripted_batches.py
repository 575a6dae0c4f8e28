"""A loopback server that speaks the batch APIs of OpenAI and Anthropic."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

_USAGE = {"input_tokens": 1000, "output_tokens": 100}


class BatchServer(ThreadingHTTPServer):
    """A batch runs until `is_done`. `script` gives a request's reply, or None if it expires."""

    def __init__(self, script):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.script, self.batches, self.is_done, self.is_lost = script, [], False, False
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def reply(self, messages):
        content = messages[-1]["content"]
        return self.script(SimpleNamespace(text=content if isinstance(content, str) else content[0]["text"]))

    def openai_batch(self, number):
        status = "completed" if self.is_done else "in_progress"
        files = {"input_file_id": f"in/{number}", "output_file_id": str(number) if self.is_done else None}
        fixed = {"object": "batch", "endpoint": "/v1/responses", "completion_window": "24h", "created_at": 1}
        return {"id": str(number), "status": status, **files, **fixed}

    def openai_result(self, line):
        text = self.reply(line["body"]["input"])
        if text is None:
            return {"custom_id": line["custom_id"], "error": {"code": "batch_expired", "message": "Too late."}}
        content = [{"type": "output_text", "text": text, "annotations": []}]
        output = [{"type": "message", "id": "1", "role": "assistant", "status": "completed", "content": content}]
        usage = _USAGE | {"total_tokens": 1100, "input_tokens_details": {}, "output_tokens_details": {}}
        body = {"id": "1", "object": "response", "created_at": 1, "model": line["body"]["model"], "status": "completed"}
        response = {"status_code": 200, "body": body | {"output": output, "usage": usage}}
        return {"custom_id": line["custom_id"], "response": response}

    def anthropic_batch(self, number):
        counts = dict.fromkeys(("processing", "succeeded", "errored", "canceled", "expired"), 0)
        return {
            "id": str(number),
            "type": "message_batch",
            "processing_status": "ended" if self.is_done else "in_progress",
            "request_counts": counts,
            "created_at": "2026-01-01T00:00:00Z",
            "expires_at": "2026-01-02T00:00:00Z",
            "results_url": f"{self.url}/v1/messages/batches/{number}/results" if self.is_done else None,
        }

    def anthropic_result(self, line):
        text = self.reply(line["params"]["messages"])
        message = {"id": "1", "type": "message", "role": "assistant", "model": line["params"]["model"], "usage": _USAGE}
        message |= {"content": [{"type": "text", "text": text}], "stop_reason": "end_turn"}
        result = {"type": "expired"} if text is None else {"type": "succeeded", "message": message}
        return {"custom_id": line["custom_id"], "result": result}


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        server, body = self.server, self.rfile.read(int(self.headers["Content-Length"]))
        if "/files" in self.path:
            server.batches.append([json.loads(line) for line in body.splitlines() if line.startswith(b'{"custom_id"')])
            self._send(
                {"id": "file", "object": "file", "bytes": 1, "created_at": 1, "filename": "", "purpose": "batch"}
            )
        elif "/messages/batches" in self.path:
            server.batches.append(json.loads(body)["requests"])
            self._send(server.anthropic_batch(len(server.batches) - 1))
        else:
            self._send(server.openai_batch(len(server.batches) - 1))

    def do_GET(self):
        server, parts = self.server, self.path.partition("?")[0].split("/")
        number, is_anthropic = int(next(filter(str.isdigit, parts))), "messages" in parts
        if server.is_lost:
            self._send({"error": {"message": "No such batch."}}, status=404)
        elif parts[-1] in ("content", "results"):
            self._send(*map(server.anthropic_result if is_anthropic else server.openai_result, server.batches[number]))
        else:
            self._send(server.anthropic_batch(number) if is_anthropic else server.openai_batch(number))

    def do_DELETE(self):
        self._send({"id": "file", "object": "file", "deleted": True})

    def _send(self, *lines, status=200):
        data = "\n".join(map(json.dumps, lines)).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *_):
        pass
