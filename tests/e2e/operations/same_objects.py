"""`same_objects.py KUSTOMIZED CHARTED` fails unless the two files of manifests have the same effect."""

import difflib
import sys
from pathlib import Path

import yaml

HELM_ONLY = {"app.kubernetes.io/instance", "helm.sh/resource-policy"}


def without_helm(value: object) -> object:
    """Drops the label and the annotation that only the chart has, and any map left empty."""
    if isinstance(value, list):
        return [without_helm(item) for item in value]
    if isinstance(value, dict):
        kept = {key: without_helm(item) for key, item in value.items() if key not in HELM_ONLY}
        return {key: item for key, item in kept.items() if item != {} or value[key] == {}}
    return value


def lines(path: str) -> list[str]:
    """The file's objects in one form and order. Helm makes the namespace itself."""
    objects = [it for it in yaml.safe_load_all(Path(path).read_text()) if it and it["kind"] != "Namespace"]
    if not objects:
        sys.exit(f"{path} has no objects")
    objects.sort(key=lambda it: (it["kind"], it["metadata"]["name"]))
    return str(yaml.safe_dump_all(map(without_helm, objects))).splitlines()


if __name__ == "__main__":
    difference = list(difflib.unified_diff(lines(sys.argv[1]), lines(sys.argv[2]), "kustomize", "helm", lineterm=""))
    sys.exit("\n".join(difference) or None)
