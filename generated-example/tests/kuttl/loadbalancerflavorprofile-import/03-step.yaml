apiVersion: kuttl.dev/v1beta1
kind: TestStep
commands:
- script: |
    set -eu
    id=$(kubectl --namespace "$NAMESPACE" get loadbalancerflavorprofiles.openstack.k-orc.cloud/loadbalancerflavorprofile-import-external -o 'jsonpath={.status.id}')
    kubectl --namespace "$NAMESPACE" apply -f - <<EOF
    {
      "apiVersion": "openstack.k-orc.cloud/v1alpha1",
      "kind": "LoadBalancerFlavorProfile",
      "metadata": {
        "name": "loadbalancerflavorprofile-import-by-id"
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
