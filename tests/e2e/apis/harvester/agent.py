"""agent.py: do what Harvester's own controller would, which is to report each object Ready soon after it is made."""

import contextlib
import time

from servers import Namespace

ROOT = "/apis/loadbalancer.harvesterhci.io/v1beta1"
READY = {"status": {"conditions": [{"type": "Ready", "status": "True"}]}}


def main() -> None:
    cluster = Namespace("default")
    while True:
        for collection in ("ippools", "namespaces/default/loadbalancers"):
            for item in cluster.call("GET", f"{ROOT}/{collection}")["items"]:
                if "status" not in item:
                    path = f"{ROOT}/{collection}/{item['metadata']['name']}/status"
                    with contextlib.suppress(LookupError):  # It has just been deleted.
                        cluster.call("PATCH", path, READY, "application/merge-patch+json")
        time.sleep(0.5)


if __name__ == "__main__":
    main()
