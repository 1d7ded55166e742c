"""A local stand-in for Prolific's API, written from its published description. It keeps count of the money."""

import json
import re
import secrets
import threading
import time
from collections import Counter, defaultdict
from contextlib import suppress
from decimal import Decimal
from functools import cached_property
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

import jwt
from cryptography.hazmat.primitives.asymmetric import rsa

TOKEN = "stand-in-token-0123456789"
REQUIRED = {
    *("name", "description", "external_study_url", "prolific_id_option", "completion_codes"),
    *("total_available_places", "estimated_completion_time", "reward"),
}
TRANSITIONS = {
    ("UNPUBLISHED", "PUBLISH"): "ACTIVE",
    ("ACTIVE", "PAUSE"): "PAUSED",
    ("PAUSED", "START"): "ACTIVE",
    ("ACTIVE", "STOP"): "AWAITING REVIEW",
    ("PAUSED", "STOP"): "AWAITING REVIEW",
}
LARGEST_APPROVAL, LARGEST_BONUS = 1000, 200


def new_id():
    return secrets.token_hex(12)


def screen_out_action(study):
    actions = (action for code in study["completion_codes"] for action in code["actions"])
    return next((action for action in actions if action["action"] == "FIXED_SCREEN_OUT_PAYMENT"), None)


def new_key():
    return rsa.generate_private_key(public_exponent=65537, key_size=2048)


class StandIn(ThreadingHTTPServer):
    """`trouble[ending]` lists what happens to the next requests whose path ends so.

    A status is answered in place of doing the work. `late`, `cut` and `500 after` do the work and then reply after
    the client has given up, hang up, or report an error. `features` are those that only some workspaces have.
    """

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.released = threading.Event()
        self.reset()
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def reset(self):
        self.studies, self.submissions, self.bills, self.requests = {}, [], {}, []
        self.bonuses, self.approvals, self.trouble = Counter(), Counter(), defaultdict(list)
        self.largest_page, self.bill_factor = 100, 1
        self.features = {"signed links", "screen-outs"}

    def __exit__(self, *error):
        self.released.set()
        self.shutdown()
        super().__exit__(*error)

    @cached_property
    def key(self):
        return new_key()

    def calls(self, ending):
        return sum(path.endswith(ending) for path in self.requests)

    def submit(self, study, status="AWAITING REVIEW"):
        """A new person's submission. Returns the parameters of their link."""
        submission = {"id": new_id(), "participant_id": new_id(), "status": status, "study": study}
        self.submissions.append(submission)
        self.advance(study)
        return {
            "PROLIFIC_PID": submission["participant_id"],
            "STUDY_ID": study,
            "SESSION_ID": submission["id"],
        }

    def advance(self, id):
        """What a study does by itself: it pauses when its screen-outs are used up, and ends when it is full."""
        if not (study := self.studies.get(id)):
            return
        counts, paid = (
            Counter(row["status"] for row in self.submissions if row["study"] == id),
            screen_out_action(study),
        )
        if study["status"] == "ACTIVE":
            if counts["AWAITING REVIEW"] + counts["APPROVED"] >= study["total_available_places"]:
                study["status"] = "AWAITING REVIEW"
            elif paid and counts["SCREENED OUT"] >= paid["slots"]:
                study["status"] = "PAUSED"
        if study["status"] == "AWAITING REVIEW" and not counts["AWAITING REVIEW"]:
            study["status"] = "COMPLETED"

    def fault_of(self, study):
        codes = [code["code"] for code in study.get("completion_codes", [])]
        if REQUIRED - study.keys() or len(set(codes)) < len(codes) or type(study["reward"]) is not int:
            return "Invalid study."
        if study["reward"] * 60 < 600 * study["estimated_completion_time"]:
            return "The reward is below the minimum per hour."
        if study.get("content_warnings", []) not in ([], ["sensitive"], ["explicit"]):
            return "Invalid content warning."
        paid = screen_out_action(study)
        wanted = {"screen-outs": paid, "signed links": study.get("is_external_study_url_secure")}
        if any(used and feature not in self.features for feature, used in wanted.items()):
            return "This feature is not available in your workspace."
        if paid and not (10 <= paid["fixed_screen_out_reward"] < study["reward"] and paid["slots"] > 0):
            return "Invalid screen-out payment."
        return None

    def sign(self, parameters, audience, key=None, **claims):
        claims = {
            "iss": "https://www.prolific.com",
            "aud": audience,
            "sub": parameters["SESSION_ID"],
            "exp": time.time() + 120,
            "prolific": {**parameters, "workspace_id": "w"},
            **claims,
        }
        return jwt.encode(claims, key or self.key, "RS256", {"kid": "one"})

    def answer(self, method, path, query, body):
        route = f"{method} {path.removeprefix('/api/v1/')}"
        if route == "POST studies/":
            if fault := self.fault_of(body):
                return 400, {"error": fault}
            id = new_id()
            self.studies[id] = {"project": "first", **body, "id": id, "status": "UNPUBLISHED"}
            return 201, self.studies[id]
        if found := re.fullmatch(r"GET studies/(\w+)/|POST studies/(\w+)/transition/", route):
            if not (study := self.studies.get(found[1] or found[2])):
                return 404, {"error": "Not found."}
            if method == "POST":
                if (study["status"], body["action"]) not in TRANSITIONS:
                    return 400, {"error": "Invalid transition."}
                study["status"] = TRANSITIONS[study["status"], body["action"]]
                self.advance(study["id"])
            return 200, study
        if route == "GET submissions/":
            rows = [row for row in self.submissions if row["study"] == query["study"]]
            size = min(int(query["page_size"]), self.largest_page)
            start = (int(query["page"]) - 1) * size
            if start and start >= len(rows):
                return 404, {"error": "Invalid page."}
            more = f"{self.url}/elsewhere" if start + size < len(rows) else None
            return 200, {"results": rows[start : start + size], "_links": {"next": {"href": more}}}
        if route == "POST submissions/bulk-approve/":
            if len(ids := set(body["submission_ids"])) > LARGEST_APPROVAL:
                return 400, {"error": "Too many submissions."}
            for row in self.submissions:
                if row["id"] in ids and row["status"] in ("AWAITING REVIEW", "APPROVED"):
                    row["status"] = "APPROVED"
                    self.approvals[row["participant_id"]] += 1
            for id in self.studies:
                self.advance(id)
            return 200, "The request to bulk approve has been made successfully."
        if route == "POST submissions/bonus-payments/":
            lines = [line.split(",") for line in body["csv_bonuses"].splitlines()]
            if len(lines) > LARGEST_BONUS:
                return 400, {"error": "Too many bonuses."}
            known = {row["participant_id"] for row in self.submissions if row["study"] == body["study_id"]}
            if strangers := [person for person, _ in lines if person not in known]:
                return 400, {"error": f"Not in this study: {strangers}"}
            bill = self.bills[id := new_id()] = {
                person: int(Decimal(amount) * 100) for person, amount in lines
            }
            return 201, {"id": id, "amount": sum(bill.values()) * self.bill_factor}
        if found := re.fullmatch(r"POST bulk-bonus-payments/(\w+)/pay/", route):
            self.bonuses.update(self.bills[found[1]])
            return 202, "Bonuses will be paid."
        return 404, {"error": "Not found."}


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        prolific, address = self.server, urlsplit(self.path)
        body = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "{}")
        prolific.requests.append(address.path)
        planned = next((plan for end, plan in prolific.trouble.items() if address.path.endswith(end)), [])
        trouble = planned.pop(0) if planned else None
        if isinstance(trouble, int):
            return self.reply(trouble, {"error": "Trouble."})
        if address.path == "/.well-known/study/jwks.json":
            key = jwt.algorithms.RSAAlgorithm.to_jwk(prolific.key.public_key(), as_dict=True)
            return self.reply(200, {"keys": [{**key, "kid": "one", "alg": "RS256", "use": "sig"}]})
        if self.headers.get("Authorization") != f"Token {TOKEN}":
            return self.reply(401, {"error": "Invalid token."})
        status, reply = prolific.answer(self.command, address.path, dict(parse_qsl(address.query)), body)
        if trouble == "late":
            prolific.released.wait(60)
        if trouble in ("late", "cut"):
            return None
        return self.reply(500 if trouble == "500 after" else status, reply)

    do_GET = do_POST

    def reply(self, status, body):
        content = json.dumps(body).encode()
        with suppress(ConnectionError):
            self.send_response(status)
            self.send_header("Content-Length", str(len(content)))
            if status == 429:
                self.send_header("Retry-After", "0")
            self.end_headers()
            self.wfile.write(content)

    def log_message(self, *arguments):
        pass
