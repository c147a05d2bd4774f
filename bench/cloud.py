"""A stand-in for Keystone and Neutron that answers at once. It has networks and subnets, and checks nothing."""

import asyncio
import contextlib
import json
import time
import uuid
from urllib.parse import parse_qs, urlsplit

from wire import Json, read_head


class Cloud:
    def __init__(self) -> None:
        self.url = ""
        self.logins = self.calls = 0
        self.by_id: dict[str, Json] = {}
        self.by_name: dict[str, list[Json]] = {}
        self.subnet_posts: asyncio.Queue[float] = asyncio.Queue()

    async def start(self) -> None:
        server = await asyncio.start_server(self.serve, "127.0.0.1", 0)
        self.url = f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}"

    def secret(self) -> Json:
        auth = {"auth_url": f"{self.url}/v3", "user_id": "user", "password": "password", "project_id": "project"}
        return {"clouds.yaml": json.dumps({"clouds": {"bench": {"auth": auth}}})}

    async def serve(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with contextlib.suppress(asyncio.IncompleteReadError, ConnectionError, asyncio.CancelledError):
            while True:
                (method, target, _), length = await read_head(reader)
                reply = json.dumps(
                    self.answer(method, target, json.loads(await reader.readexactly(length or 0) or "{}"))
                )
                head = f"HTTP/1.1 200 OK\r\nX-Subject-Token: token\r\nContent-Length: {len(reply)}\r\n\r\n"
                writer.write((head + reply).encode())
        writer.close()

    def answer(self, method: str, target: str, body: Json) -> Json:
        url = urlsplit(target)
        if url.path == "/v3/auth/tokens":
            self.logins += 1
            endpoint = {"interface": "public", "url": f"{self.url}/v2.0"}
            return {"token": {"project": {"id": "project"}, "catalog": [{"type": "network", "endpoints": [endpoint]}]}}
        self.calls += 1
        _, _, plural, *key = url.path.split("/")
        if key:
            return {plural[:-1]: self.by_id[key[0]]}
        if method == "GET":
            return {plural: self.by_name.get(parse_qs(url.query)["name"][0], [])}
        if plural == "subnets":
            self.subnet_posts.put_nowait(time.perf_counter())
        made = {"id": str(uuid.uuid4()), "project_id": "project", "status": "ACTIVE", "admin_state_up": True}
        made |= {"shared": False, "mtu": 1442, "revision_number": 1, "created_at": "2091-01-01T00:00:00Z"}
        made |= body[plural[:-1]]
        self.by_id[str(made["id"])] = made
        self.by_name.setdefault(str(made["name"]), []).append(made)
        return {plural[:-1]: made}
