apiVersion: kuttl.dev/v1beta1
kind: TestStep
commands:
- script: |
    set -eu
    id=$(kubectl --namespace "$NAMESPACE" get listeners.openstack.k-orc.cloud/listener-import-external -o 'jsonpath={.status.id}')
    kubectl --namespace "$NAMESPACE" apply -f - <<EOF
    {
      "apiVersion": "openstack.k-orc.cloud/v1alpha1",
      "kind": "Listener",
      "metadata": {
        "name": "listener-import-by-id"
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
