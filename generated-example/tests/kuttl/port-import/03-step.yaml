apiVersion: kuttl.dev/v1beta1
kind: TestStep
commands:
- script: "set -eu\nid=$(kubectl --namespace \"$NAMESPACE\" get ports.openstack.k-orc.cloud/port-import-external -o 'jsonpath={.status.id}')\nkubectl --namespace \"$NAMESPACE\" apply -f - <<EOF\n{\n  \"apiVersion\": \"openstack.k-orc.cloud/v1alpha1\",\n  \"kind\": \"Port\",\n  \"metadata\": {\n    \"name\": \"port-import-by-id\"\n  },\n  \"spec\": {\n    \"cloudCredentialsRef\": {\n      \"secretName\": \"openstack-clouds\",\n      \"cloudName\": \"openstack\"\n    },\n    \"managementPolicy\": \"unmanaged\",\n    \"import\": {\n      \"id\": \"$id\"\n    }\n  }\n}\nEOF\n"
