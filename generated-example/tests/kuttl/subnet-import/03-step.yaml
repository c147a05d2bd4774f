apiVersion: kuttl.dev/v1beta1
kind: TestStep
commands:
- script: "set -eu\nid=$(kubectl --namespace \"$NAMESPACE\" get subnets.openstack.k-orc.cloud/subnet-import-external -o 'jsonpath={.status.id}')\nkubectl --namespace \"$NAMESPACE\" apply -f - <<EOF\n{\n  \"apiVersion\": \"openstack.k-orc.cloud/v1alpha1\",\n  \"kind\": \"Subnet\",\n  \"metadata\": {\n    \"name\": \"subnet-import-by-id\"\n  },\n  \"spec\": {\n    \"cloudCredentialsRef\": {\n      \"secretName\": \"openstack-clouds\",\n      \"cloudName\": \"openstack\"\n    },\n    \"managementPolicy\": \"unmanaged\",\n    \"import\": {\n      \"id\": \"$id\"\n    }\n  }\n}\nEOF\n"
