"""A stand-in for Keystone, Neutron and Nova that answers at once. It creates, reads and filters, and checks nothing."""

import asyncio
import contextlib
import json
import re
import time
import uuid
from collections import defaultdict
from urllib.parse import parse_qsl, urlsplit

from wire import Json, read_head

USUAL: Json = {"project_id": "project", "revision_number": 1, "created_at": "2091-01-01T00:00:00Z", "description": ""}
DEFAULTS: dict[str, Json] = {
    "networks": {"status": "ACTIVE", "admin_state_up": True, "shared": False, "mtu": 1442},
    "subnets": {},
    "floatingips": {"status": "DOWN", "floating_ip_address": "192.0.2.1", "port_id": None, "tags": []},
    "servers": {"status": "BUILD"},
}


class Cloud:
    def __init__(self) -> None:
        self.url = ""
        self.logins = self.calls = self.listed = 0
        self.creates_to_lose = 0
        """So many of the next creates get a gateway's 502, and make nothing."""
        self.resources: dict[str, dict[str, Json]] = defaultdict(dict)
        self.by_name: dict[tuple[str, str], list[Json]] = defaultdict(list)
        self.subnet_posts: asyncio.Queue[float] = asyncio.Queue()

    async def start(self) -> None:
        server = await asyncio.start_server(self.serve, "127.0.0.1", 0)
        self.url = f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}"

    def secret(self) -> Json:
        auth = {"auth_url": f"{self.url}/v3", "user_id": "user", "password": "password", "project_id": "project"}
        return {"clouds.yaml": json.dumps({"clouds": {"bench": {"auth": auth}}})}

    def clear(self) -> None:
        self.resources.clear()
        self.by_name.clear()
        self.logins = self.creates_to_lose = 0

    def add(self, plural: str, fields: Json) -> Json:
        made = {"id": str(uuid.uuid4())} | USUAL | DEFAULTS[plural] | fields
        self.resources[plural][made["id"]] = made
        self.by_name[plural, made.get("name", "")].append(made)
        return made

    async def serve(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with contextlib.suppress(asyncio.IncompleteReadError, ConnectionError, asyncio.CancelledError):
            while True:
                (method, target, _), length = await read_head(reader)
                answer = self.answer(method, target, json.loads(await reader.readexactly(length or 0) or "{}"))
                status, reply = ("502 Bad Gateway", "") if answer is None else ("200 OK", json.dumps(answer))
                head = f"HTTP/1.1 {status}\r\nX-Subject-Token: token\r\nContent-Length: {len(reply)}\r\n\r\n"
                writer.write((head + reply).encode())
        writer.close()

    def answer(self, method: str, target: str, body: Json) -> Json | None:
        url = urlsplit(target)
        if url.path == "/v3/auth/tokens":
            self.logins += 1
            catalog = [
                {"type": service, "endpoints": [{"interface": "public", "url": f"{self.url}/{version}"}]}
                for service, version in (("network", "v2.0"), ("compute", "v2.1"))
            ]
            return {"token": {"project": {"id": "project"}, "catalog": catalog}}
        self.calls += 1
        _, _, plural, *rest = url.path.split("/")
        if rest and rest != ["detail"]:
            return {plural[:-1]: self.resources[plural][rest[0]]}
        if method == "GET":
            found = self.search(plural, dict(parse_qsl(url.query)))
            self.listed += len(found)
            return {plural: found}
        if self.creates_to_lose:
            self.creates_to_lose -= 1
            return None
        if plural == "subnets":
            self.subnet_posts.put_nowait(time.perf_counter())
        return {plural[:-1]: self.add(plural, body[plural[:-1]])}

    def search(self, plural: str, query: dict[str, str]) -> list[Json]:
        everything = self.resources[plural].values()
        if plural == "servers":  # Nova reads a name as a regular expression.
            pattern = re.compile(query.get("name", ""))
            return [it for it in everything if pattern.search(it["name"])]
        if "name" in query:
            return self.by_name[plural, query["name"]]
        return [it for it in everything if all(it.get(field) == value for field, value in query.items())]
