# How Argo CD judges these kinds. Merge it into its ConfigMap:
#   kubectl -n argocd patch configmap argocd-cm --patch-file config/gitops/argocd-health.yaml
apiVersion: v1
kind: ConfigMap
metadata:
  name: argocd-cm
data:
  resource.customizations.health.openstack.k-orc.cloud_HealthMonitor: &health |
    local current = {}
    for _, condition in ipairs(obj.status and obj.status.conditions or {}) do
      if condition.observedGeneration == obj.metadata.generation then
        current[condition.type] = condition
      end
    end
    local available, progressing = current.Available, current.Progressing
    if progressing == nil then
      return {status = "Progressing", message = "Waiting for the controller to see this generation"}
    end

    local status = "Progressing"
    if progressing.reason == "Paused" then
      status = "Suspended"
    elseif progressing.status == "False" and progressing.reason ~= "Success" then
      status = "Degraded"
    elseif progressing.status == "False" and available ~= nil and available.status == "True" then
      status = "Healthy"
    end
    return {status = status, message = progressing.message}
  resource.customizations.health.openstack.k-orc.cloud_Listener: *health
  resource.customizations.health.openstack.k-orc.cloud_LoadBalancer: *health
  resource.customizations.health.openstack.k-orc.cloud_LoadBalancerFlavor: *health
  resource.customizations.health.openstack.k-orc.cloud_LoadBalancerFlavorProfile: *health
  resource.customizations.health.openstack.k-orc.cloud_Member: *health
  resource.customizations.health.openstack.k-orc.cloud_Network: *health
  resource.customizations.health.openstack.k-orc.cloud_Pool: *health
  resource.customizations.health.openstack.k-orc.cloud_Port: *health
  resource.customizations.health.openstack.k-orc.cloud_Project: *health
  resource.customizations.health.openstack.k-orc.cloud_Subnet: *health
