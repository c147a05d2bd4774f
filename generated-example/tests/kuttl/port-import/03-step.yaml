apiVersion: kuttl.dev/v1beta1
kind: TestStep
commands:
- script: |
    set -eu
    id=$(kubectl --namespace "$NAMESPACE" get ports.openstack.k-orc.cloud/port-import-external -o 'jsonpath={.status.id}')
    kubectl --namespace "$NAMESPACE" apply -f - <<EOF
    {
      "apiVersion": "openstack.k-orc.cloud/v1alpha1",
      "kind": "Port",
      "metadata": {
        "name": "port-import-by-id"
      },
      "spec": {
        "cloudCredentialsRef": {
          "secretName": "openstack-clouds",
          "cloudName": "openstack"
        },
        "managementPolicy": "unmanaged",
        "import": {
          "id": "$id"
        }
      }
    }
    EOF
