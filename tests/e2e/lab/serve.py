"""serve.py NAME PORT: run one OpenStack service on 127.0.0.1.

The API and its background workers share this process and talk through
oslo.messaging's in-memory transport, so no message broker is needed.
"""

import functools
import gc
import importlib
import os
import runpy
import sys
import threading
import time
from collections.abc import Callable, Iterable
from typing import Any
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

import cheroot.wsgi
import extra
from oslo_config import cfg

NAME, PORT = sys.argv[1], int(sys.argv[2])
DELAY = float(os.environ.get("LAB_DELAY", "1"))

# OpenStack 2024.1 has scripts where later releases have modules, and five of its services run only on eventlet.
# So does every Swift.
IS_2024_1 = os.environ.get("LAB_OPENSTACK") == "2024.1"
IS_GREEN = NAME == "swift" or (IS_2024_1 and NAME in {"neutron", "cinder", "nova", "designate", "manila"})
SCRIPTS = {
    "keystone": "keystone-wsgi-public",
    "neutron": "neutron-api",
    "octavia": "octavia-wsgi",
    "glance": "glance-wsgi-api",
    "cinder": "cinder-wsgi",
    "placement": "placement-api",
    "nova": "nova-api-wsgi",
    "designate": "designate-api-wsgi",
    "manila": "manila-wsgi",
}


def load(module: str = "api") -> WSGIApplication:
    application: WSGIApplication
    if IS_2024_1:
        application = runpy.run_path(f"{sys.prefix}/bin/{SCRIPTS[NAME]}")["application"]
    else:
        application = importlib.import_module(f"{NAME}.wsgi.{module}").application
    return application


def keystone() -> WSGIApplication:
    app, lock = load(), threading.Lock()

    # Keystone keeps the caller's token on its one AuthContextMiddleware, so threads would get each other's roles.
    def in_turn(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        with lock:
            return app(environ, start_response)

    return in_turn


def neutron() -> WSGIApplication:
    # OVN's router plugin offers the extension even without the ML2 driver that stores the field.
    if os.environ.get("LAB_DNS_PUBLISH_FIXED_IP") == "ignored":
        importlib.import_module("neutron.common.config").register_common_config_options()
        routers = importlib.import_module("neutron.services.l3_router.l3_router_plugin").L3RouterPlugin
        routers._supported_extension_aliases.append("subnet-dns-publish-fixed-ip")
    extra.part_port_associations()
    app = load()
    from neutron.plugins.ml2.drivers.openvswitch.mech_driver import mech_openvswitch
    from neutron_lib import context
    from neutron_lib.callbacks import events, registry, resources
    from neutron_lib.plugins import directory
    from neutron_vpnaas.services.vpn.service_drivers import ipsec

    # There is no switch: a port that names a host binds at once. As its agent would report, it is up unless disabled.
    def link(port: dict[str, Any]) -> str:
        return "ACTIVE" if port["admin_state_up"] else "DOWN"

    def bind_port(self: object, context: Any) -> None:
        context.set_binding(context.segments_to_bind[0]["id"], "ovs", {}, status=link(context.current))

    def follow(resource: str, event: str, trigger: object, payload: Any) -> None:
        before, port = payload.states[0], payload.latest_state
        if port.get("binding:vif_type") == "ovs" and link(before) != link(port):
            directory.get_plugin().update_port_status(context.get_admin_context(), port["id"], link(port))

    mech_openvswitch.OpenvswitchMechanismDriver.bind_port = bind_port
    registry.subscribe(follow, resources.PORT, events.AFTER_UPDATE)

    # Nothing routes: a router interface goes from DOWN to ACTIVE after the delay.
    def activate(resource: str, event: str, trigger: object, payload: Any) -> None:
        args = context.get_admin_context(), payload.metadata["port"]["id"], "ACTIVE"
        threading.Timer(DELAY, directory.get_plugin().update_port_status, args).start()

    registry.subscribe(activate, resources.ROUTER_INTERFACE, events.AFTER_CREATE)

    # No agent reports on a trunk: it is ACTIVE at once, as under OVN.
    def wire(resource: str, event: str, trigger: object, payload: Any) -> None:
        payload.latest_state.update(status="ACTIVE")

    registry.subscribe(wire, resources.TRUNK, events.AFTER_CREATE)
    registry.subscribe(wire, resources.SUBPORTS, events.AFTER_CREATE)
    registry.subscribe(wire, resources.SUBPORTS, events.AFTER_DELETE)

    # No agent brings a VPN up: report what one does when the peer is silent.
    def report(self: Any, _: object, connection: dict[str, Any]) -> None:
        down = {"status": "DOWN", "updated_pending_status": True}
        service = {**down, "id": connection["vpnservice_id"], "ipsec_site_connections": {connection["id"]: down}}
        args = context.get_admin_context(), [service]
        threading.Timer(DELAY, self.service_plugin.update_status_by_agent, args).start()

    ipsec.IPsecVPNDriver.create_ipsec_site_connection = report
    if "bgp" in cfg.CONF.service_plugins:
        extra.firewall_agent(DELAY)
    return app


def octavia() -> WSGIApplication:
    app = load()
    from octavia.common import clients
    from octavia.compute.drivers.noop_driver.driver import NoopComputeDriver
    from octavia.controller.queue.v2 import consumer, endpoints

    # The no-op compute driver assumes a no-op network. Do to Neutron what Nova would.
    def attach(
        self: object,
        compute_id: str,
        network_id: str | None = None,
        ip_address: str | None = None,
        port_id: str | None = None,
    ) -> Any:
        network = clients.NeutronAuth.get_neutron_client().network
        port = network.update_port(port_id, device_id=compute_id)
        port.port_id, port.net_id = port.id, port.network_id
        return port

    def detach(self: object, compute_id: str, port_id: str) -> None:
        clients.NeutronAuth.get_neutron_client().network.update_port(port_id, device_id="")

    NoopComputeDriver.attach_network_or_port = attach
    NoopComputeDriver.detach_port = detach

    # Keep each PENDING_* state up long enough for a client to meet it.
    def delayed(job: Callable[..., object]) -> Callable[..., object]:
        @functools.wraps(job)
        def run(*args: object, **kwargs: object) -> object:
            time.sleep(DELAY)
            return job(*args, **kwargs)

        return run

    for name, job in list(vars(endpoints.Endpoints).items()):
        if name.startswith(("create_", "update_", "delete_", "batch_")):
            setattr(endpoints.Endpoints, name, delayed(job))
    consumer.ConsumerService(0, cfg.CONF).run()
    return app


def cinder() -> WSGIApplication:
    if not IS_GREEN:
        os.environ["OS_CINDER_DISABLE_EVENTLET_PATCHING"] = "true"
        importlib.import_module("cinder.monkey_patch").patch()
    app = load()
    from cinder import service
    from cinder.tests.fake_driver import FakeLoggingVolumeDriver

    # There is no disk for qemu-img to write to. The backend clones the image itself, as Ceph does.
    FakeLoggingVolumeDriver.clone_image = lambda *args: (None, True)
    # Nor is there one to overwrite when a server that boots from a volume is rebuilt.
    FakeLoggingVolumeDriver.copy_image_to_volume = lambda *args, **kwargs: None

    # In this order: the scheduler waits a minute for a backend to report.
    service.Service.create(binary="cinder-volume", host="lab@fake", service_name="fake", coordination=True).start()
    service.Service.create(binary="cinder-scheduler").start()
    return app


def manila() -> WSGIApplication:
    if not IS_GREEN:
        importlib.import_module("manila.monkey_patch").patch()
        # The share manager and the API's middleware each declare the login's options, in their own way.
        importlib.import_module("manila.share.manager")
        cfg.CONF.unregister_opts([cfg.StrOpt("auth_url")], "keystone_authtoken")
    app = load()
    from manila import service

    service.Service.create(binary="manila-scheduler").start()
    service.Service.create(binary="manila-share", host="lab@dummy", service_name="dummy", coordination=True).start()
    return app


def nova() -> WSGIApplication:
    app = load("osapi_compute")
    from nova import context, service
    from nova.compute import rpcapi
    from nova.objects import host_mapping

    service.Service.create(binary="nova-conductor", topic="conductor").start()
    service.Service.create(binary="nova-scheduler", topic="scheduler").start()
    second_topic = {} if IS_2024_1 else {"topic_alt": rpcapi.RPC_TOPIC_ALT}
    service.Service.create(binary="nova-compute", topic=rpcapi.RPC_TOPIC, **second_topic).start()
    host_mapping.discover_hosts(context.get_admin_context())
    return app


def designate() -> WSGIApplication:
    importlib.import_module("designate.cmd")  # Selects the sort of threads.
    app = load()
    from designate import context, objects, storage
    from designate.central.service import Service as Central
    from designate.producer.service import Service as Producer
    from designate.worker.service import Service as Worker
    from designate.worker.tasks import zone

    db, admin = storage.get_storage(), context.DesignateContext.get_admin_context(all_tenants=True)

    # There is no name server: send no DNS packet, and take what the database has as served.
    def served_serial(self: Any) -> Any:
        return 0 if self.zone.action == "DELETE" else db.get_zone(admin, self.zone.id).serial

    zone.PollForZone._get_serial = served_serial
    zone.SendNotify.__call__ = zone.ZoneXfr.__call__ = lambda self: True
    zone.GetZoneSerial.__call__ = lambda self: ("ERROR", None)

    pool = db.get_pool(admin, cfg.CONF["service:central"].default_pool_id)
    pool.ns_records = objects.PoolNsRecordList.from_list([{"hostname": "ns.lab.test.", "priority": 1}])
    pool.nameservers = objects.PoolNameserverList.from_list([{"host": "127.0.0.1", "port": PORT}])
    pool.targets = objects.PoolTargetList.from_list([{"type": "fake", "masters": [], "options": []}])
    db.update_pool(admin, pool)
    for service in (Central, Worker, Producer):
        service().start()
    return app


def serve(app: WSGIApplication) -> None:
    if IS_GREEN:
        listener = importlib.import_module("eventlet").listen(("127.0.0.1", PORT), backlog=128)
        options = {}
        if NAME == "swift":
            options["protocol"] = importlib.import_module("swift.common.http_protocol").SwiftHttpProtocol
        importlib.import_module("eventlet.wsgi").server(listener, app, log_output=False, **options)
        return
    # Octavia does not retry when Neutron closes an idle connection under it, and goes to ERROR.
    server = cheroot.wsgi.Server(("127.0.0.1", PORT), app, numthreads=16, request_queue_size=128, timeout=86400)
    server.keep_alive_conn_limit = None
    server.safe_start()


os.environ[f"OS_{NAME.upper()}_CONFIG_DIR"] = home = f"{os.environ['LAB_DIR']}/run/{NAME}"
os.environ["OS_NEUTRON_CONFIG_FILES"] = "neutron.conf"
sys.argv[1:] = ["--config-file", f"{home}/{NAME}.conf"]
try:
    if IS_GREEN:
        importlib.import_module("eventlet").monkey_patch()
    app = globals().get(NAME, getattr(extra, NAME, load))()
    # Collecting at the default pace has Python walk the whole loaded service again and again.
    gc.freeze()
    gc.set_threshold(100_000)
    serve(app)
except BaseException:
    sys.excepthook(*sys.exc_info())
    os._exit(1)  # Worker threads would keep a broken service alive.
