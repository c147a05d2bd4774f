"""Just enough HTTP/1.1 for a load run. A whole client library would take the processor from what is measured."""

import asyncio
import base64
import json
import os
import re
import ssl
from collections.abc import AsyncIterator
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import yaml

Json = dict[str, Any]
Connection = tuple[asyncio.StreamReader, asyncio.StreamWriter]


async def read_head(reader: asyncio.StreamReader) -> tuple[list[str], int | None]:
    """The words of a message's first line, and the length of its body unless that comes in chunks."""
    head = (await reader.readuntil(b"\r\n\r\n")).decode()
    length = re.search(r"(?i)\r\ncontent-length: *(\d+)", head)
    return head.split(" ", 2), None if "chunked" in head else int(length[1]) if length else 0


async def read_body(reader: asyncio.StreamReader, length: int | None) -> AsyncIterator[bytes]:
    if length is not None:
        yield await reader.readexactly(length)
        return
    while size := int(await reader.readline(), 16):
        yield (await reader.readexactly(size + 2))[:-2]
    await reader.readline()


class ApiServer:
    """The lab's API server, as its administrator."""

    def __init__(self) -> None:
        config = yaml.safe_load(Path(os.environ["KUBECONFIG"]).read_text())
        cluster = config["clusters"][0]["cluster"]
        self.address = urlsplit(cluster["server"])
        self.tls = ssl.create_default_context(cadata=base64.b64decode(cluster["certificate-authority-data"]).decode())
        self.token = config["users"][0]["user"]["token"]
        self.idle: list[Connection] = []

    async def send(self, method: str, path: str, body: object = None) -> tuple[Connection, int | None]:
        """A PATCH that names a field manager is a server-side apply, and any other a merge."""
        self.idle = [it for it in self.idle if not it[0].at_eof()]  # The server closes those left unused.
        if self.idle:
            reader, writer = self.idle.pop()
        else:
            reader, writer = await asyncio.open_connection(self.address.hostname, self.address.port, ssl=self.tls)
        patch = "apply-patch+yaml" if "fieldManager=" in path else "merge-patch+json"
        media_type = f"application/{patch if method == 'PATCH' else 'json'}"
        data = "" if body is None else json.dumps(body)
        headers = f"Host: lab\r\nAuthorization: Bearer {self.token}\r\nContent-Type: {media_type}"
        writer.write(f"{method} {path} HTTP/1.1\r\n{headers}\r\nContent-Length: {len(data)}\r\n\r\n{data}".encode())
        (_, status, _), length = await read_head(reader)
        if not status.startswith("2"):
            raise LookupError(f"{method} {path}: {status} {await anext(read_body(reader, length))!r}")
        return (reader, writer), length

    async def call(self, method: str, path: str, body: object = None) -> bytes:
        connection, length = await self.send(method, path, body)
        reply = b"".join([chunk async for chunk in read_body(connection[0], length)])
        self.idle.append(connection)
        return reply

    async def count(self, path: str) -> int:
        """The number of objects in a collection."""
        page = json.loads(await self.call("GET", f"{path}?limit=1"))
        return len(page["items"]) + int(page["metadata"].get("remainingItemCount", 0))

    async def watch(self, path: str) -> AsyncIterator[bytes]:
        """The events of a collection, unparsed."""
        (reader, writer), length = await self.send("GET", f"{path}?watch=1")
        rest = b""
        try:
            async for chunk in read_body(reader, length):
                *lines, rest = (rest + chunk).split(b"\n")
                for line in lines:
                    yield line
        finally:
            writer.close()

    async def metric(self, name: str, **labels: str) -> int:
        """The sum of the series whose labels match these regular expressions."""
        series = re.findall(rf"^{name}\{{(.*)\}} (\S+)$", (await self.call("GET", "/metrics")).decode(), re.M)
        wanted = [re.compile(rf'(^|,){label}="({pattern})"') for label, pattern in labels.items()]
        return sum(int(float(value)) for found, value in series if all(it.search(found) for it in wanted))
