"""The part of serve.py for the servers of requirements-extra.txt."""

import importlib
import os
import threading
from pathlib import Path
from typing import Any
from wsgiref.types import WSGIApplication

from oslo_config import cfg

LAB_DIR = Path(os.environ["LAB_DIR"])


def barbican() -> WSGIApplication:
    from paste import deploy

    # Barbican takes no option for its files. It finds its settings in HOME, but its WSGI module looks only in /etc.
    os.environ["HOME"] = str(LAB_DIR / "run/barbican")
    app: WSGIApplication = deploy.loadapp(f"config:{LAB_DIR}/extra/site/etc/barbican/barbican-api-paste.ini")
    return app


def heat() -> WSGIApplication:
    importlib.import_module("heat.cmd.engine")  # Selects the sort of threads.
    app: WSGIApplication = importlib.import_module("heat.wsgi.api").application
    from heat.engine.service import EngineService

    EngineService(cfg.CONF.host, "engine").start()
    return app


def magnum() -> WSGIApplication:
    app: WSGIApplication = importlib.import_module("magnum.wsgi.api").application
    from magnum.common import rpc_service
    from magnum.service import periodic

    # The conductor asks the driver how far it is every ten seconds, and has no setting for that.
    periodic.MagnumPeriodicTasks._periodic_spacing["sync_cluster_status"] = 2
    names = ("indirection_api", "cluster_conductor", "conductor_listener", "ca_conductor", "nodegroup_conductor")
    handlers = [importlib.import_module(f"magnum.conductor.handlers.{name}").Handler() for name in names]
    conductor = rpc_service.Service.create(cfg.CONF.conductor.topic, "lab", handlers, binary="magnum-conductor")
    conductor.create_periodic_tasks()
    conductor.start()
    return app


def swift() -> WSGIApplication:
    """The proxy, with one replica on storage servers that listen on free ports."""
    import eventlet.wsgi
    from swift.common import utils

    home = LAB_DIR / "run/swift"
    utils.set_swift_dir(str(home))
    (home / "node/disk").mkdir(parents=True)
    from swift.common import http_protocol, ring, wsgi

    settings = {"swift_dir": str(home), "devices": str(home / "node"), "mount_check": "false", "fallocate_reserve": "0"}
    for layer in ("account", "container", "object"):
        listener = eventlet.listen(("127.0.0.1", 0))
        builder = ring.RingBuilder(part_power=4, replicas=1, min_part_hours=0)
        place = {"region": 1, "zone": 1, "ip": "127.0.0.1", "port": listener.getsockname()[1], "device": "disk"}
        builder.add_dev({**place, "weight": 1})
        builder.rebalance()
        builder.get_ring().save(str(home / f"{layer}.ring.gz"))
        server = importlib.import_module(f"swift.{layer.replace('object', 'obj')}.server").app_factory(settings)
        eventlet.spawn(eventlet.wsgi.server, listener, server, protocol=http_protocol.SwiftHttpProtocol)
    app: WSGIApplication = wsgi.loadapp(str(home / "swift.conf"))
    return app


def firewall_agent(delay: float) -> None:
    """No agent applies a firewall group: report what one does, after the delay."""
    from neutron_fwaas.services.firewall.service_drivers.agents import agents
    from neutron_lib import context
    from neutron_lib.plugins import directory

    def report(self: object, _: object, payload: dict[str, Any]) -> None:
        callbacks = agents.FirewallAgentCallbacks(directory.get_plugin("FIREWALL_V2").driver.firewall_db)
        args = (
            context.get_admin_context(),
            payload["firewall_group"].id,
            "INACTIVE" if payload["last_port"] else "ACTIVE",
        )
        threading.Timer(delay, callbacks.set_firewall_group_status, args).start()

    agents.FirewallAgentApi.create_firewall_group = agents.FirewallAgentApi.update_firewall_group = report
    # As under OVN, a group takes only routers' ports, so no server's port joins the default group.
    agents.FirewallAgentDriver.is_supported_l2_port = lambda self, port: False


def part_port_associations() -> None:
    """Local IPs and BGP VPNs each have `port_associations`. Neutron would merge the two, and serve neither."""
    from neutron_lib.api.extensions import APIExtensionDescriptor

    usual = APIExtensionDescriptor.get_extended_resources.__func__

    def extended(cls: Any, version: str) -> dict[str, Any]:
        resources: dict[str, Any] = usual(cls, version)
        if cls.get_alias() == "bgpvpn-routes-control":
            resources.pop("port_associations", None)
        return resources

    APIExtensionDescriptor.get_extended_resources = classmethod(extended)
