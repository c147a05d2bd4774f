"""A cluster driver that builds nothing, since Magnum comes with no driver at all.

It keeps the states as a real one does: what is in progress is complete when Magnum next asks.
"""

from typing import Any

from magnum.drivers.common import driver


class LabDriver(driver.Driver):  # type: ignore[misc]
    @property
    def provides(self) -> list[dict[str, str]]:
        return [{"server_type": "vm", "os": "ubuntu", "coe": "kubernetes"}]

    def create_cluster(self, context: object, cluster: Any, cluster_create_timeout: object) -> None:
        cluster.api_address = "https://192.0.2.1:6443"  # Magnum adds no node group to a cluster that has none.

    def update_cluster_status(self, context: object, cluster: Any, use_admin_ctx: bool = False) -> None:
        for group in cluster.nodegroups:
            if group.status == "DELETE_IN_PROGRESS":
                group.destroy()
            else:
                complete(group)
        complete(cluster)
        # A change may have come in meanwhile.
        if any(group.status.endswith("IN_PROGRESS") for group in cluster.nodegroups):
            begin_update(cluster)

    def change_nodegroup(self, context: object, cluster: Any, nodegroup: Any) -> None:
        nodegroup.save()
        begin_update(cluster)

    create_nodegroup = update_nodegroup = delete_nodegroup = change_nodegroup

    def nothing(self, *args: object, **kwargs: object) -> None:
        pass

    update_cluster = upgrade_cluster = resize_cluster = delete_cluster = nothing
    create_federation = update_federation = delete_federation = nothing


def begin_update(cluster: Any) -> None:
    """Magnum asks only about clusters that are in progress."""
    if cluster.status != "DELETE_COMPLETE":
        cluster.status = "UPDATE_IN_PROGRESS"
        cluster.save()


def complete(resource: Any) -> None:
    if resource.status.endswith("IN_PROGRESS"):
        resource.status = resource.status.replace("IN_PROGRESS", "COMPLETE")
        resource.save()
