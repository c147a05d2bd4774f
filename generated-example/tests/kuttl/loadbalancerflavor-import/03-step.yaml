apiVersion: kuttl.dev/v1beta1
kind: TestStep
commands:
- script: |
    set -eu
    id=$(kubectl --namespace "$NAMESPACE" get loadbalancerflavors.openstack.k-orc.cloud/loadbalancerflavor-import-external -o 'jsonpath={.status.id}')
    kubectl --namespace "$NAMESPACE" apply -f - <<EOF
    {
      "apiVersion": "openstack.k-orc.cloud/v1alpha1",
      "kind": "LoadBalancerFlavor",
      "metadata": {
        "name": "loadbalancerflavor-import-by-id"
      },
      "spec": {
        "cloudCredentialsRef": {
          "secretName": "openstack-clouds",
          "cloudName": "openstack-admin"
        },
        "managementPolicy": "unmanaged",
        "import": {
          "id": "$id"
        }
      }
    }
    EOF
