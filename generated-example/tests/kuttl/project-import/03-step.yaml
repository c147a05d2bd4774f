apiVersion: kuttl.dev/v1beta1
kind: TestStep
commands:
- script: "set -eu\nid=$(kubectl --namespace \"$NAMESPACE\" get projects.openstack.k-orc.cloud/project-import-external -o 'jsonpath={.status.id}')\nkubectl --namespace \"$NAMESPACE\" apply -f - <<EOF\n{\n  \"apiVersion\": \"openstack.k-orc.cloud/v1alpha1\",\n  \"kind\": \"Project\",\n  \"metadata\": {\n    \"name\": \"project-import-by-id\"\n  },\n  \"spec\": {\n    \"cloudCredentialsRef\": {\n      \"secretName\": \"openstack-clouds\",\n      \"cloudName\": \"openstack-admin\"\n    },\n    \"managementPolicy\": \"unmanaged\",\n    \"import\": {\n      \"id\": \"$id\"\n    }\n  }\n}\nEOF\n"
