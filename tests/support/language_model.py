"""A local stand-in for an OpenAI-compatible endpoint. It keeps count of what it would charge for."""

import json
import threading
from collections import Counter, defaultdict
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

KEY = "stand-in-key-0123456789"


class StandIn(ThreadingHTTPServer):
    """`decide` gets the items and gives the value. `trouble[text]` lists what the next requests on that text meet.

    A status below 500, or 503, is answered in place of doing the work. Any other is answered after it, as are
    `late`, `cut`, bytes for the whole body, and any other string for the model's words.
    """

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.released = threading.Event()
        self.requests, self.charged, self.trouble = [], Counter(), defaultdict(list)
        self.unsupported = {}
        """By a request's key, the status and the words with which it is turned down."""
        self.decide = lambda items: {"stance": "favor"}
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def __exit__(self, *error):
        self.released.set()
        self.shutdown()
        self.server_close()


def completion(content, finish="stop", **message):
    choice = {"message": {"role": "assistant", "content": content, **message}, "finish_reason": finish}
    return json.dumps({"model": "small-0125", "choices": [choice]}).encode()


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        server = self.server
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        server.requests.append(body)
        if (self.path, self.headers["Authorization"]) != ("/v1/chat/completions", f"Bearer {KEY}"):
            return self.reply(401, f"Incorrect key: {self.headers['Authorization']}".encode())
        for key, (status, words) in server.unsupported.items():
            if key in body:
                return self.reply(status, json.dumps({"error": {"message": f"{words} {KEY}"}}).encode())
        items = json.loads(body["messages"][-1]["content"])["items"]
        text = items[0]["text"]
        trouble = server.trouble[text].pop(0) if server.trouble[text] else None
        if isinstance(trouble, int) and (trouble < 500 or trouble == 503):
            return self.reply(trouble, b'{"error": {"message": "No."}}')
        server.charged[text] += 1
        if trouble == "late":
            server.released.wait(30)
        if trouble in ("late", "cut"):
            return None
        if isinstance(trouble, int | bytes):
            return self.reply(200, trouble) if isinstance(trouble, bytes) else self.reply(trouble, b"")
        message = {"role": "assistant", "content": trouble or json.dumps(server.decide(items))}
        return self.reply(
            200, json.dumps({"model": f"{body['model']}-0125", "choices": [{"message": message}]}).encode()
        )

    def reply(self, status, body):
        with suppress(ConnectionError):
            self.send_response(status)
            self.send_header("Content-Length", str(len(body)))
            self.send_header("Location", f"{self.server.url}/elsewhere")
            self.end_headers()
            self.wfile.write(body)

    def log_message(self, *line):
        pass
