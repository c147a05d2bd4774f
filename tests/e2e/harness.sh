#!/usr/bin/env bash
# What the end-to-end commands share: the lab, the manager, kuttl and the tally. They source this.
# shellcheck disable=SC2034,SC2154 # They also set and read its variables.

E2E=$(dirname "$(realpath "${BASH_SOURCE[0]}")")
ROOT=$(realpath "$E2E/../..")
LAB=$E2E/lab/lab

# These cases show what the runtime does for every kind, so `--brief` runs them on three kinds only.
# Between them, those have required, optional and listed dependencies, and pending states.
RUNTIME_CASES='create-minimal|dependency|import-dependency|import-error'
RUNTIME_KINDS='subnet|port|loadbalancer'

# Cargo picks the dependencies' features for the packages that are named. With `--workspace`, and not `-p`,
# this shares the build of `cargo test --workspace`.
WORKSPACE_TEST=(env -C "$ROOT" cargo test --workspace)

filter='' only='' brief='' parallel=8 reuse_lab='' logs=$ROOT/target/e2e
child='' manager='' scratch='' lab_is_ours='' metrics_url='' simulated='' clouds='' passed=0 failures=() servers=() launcher=()

say() { printf 'e2e: %s\n' "$*"; }
die() { say "$*" >&2; exit 2; }
indent() { sed 's/^/    /'; }

# --- processes

# Runs a slow command in a process group of its own, so that a signal to this script ends it at once.
slow() {
  local status=0
  setsid "$@" 3>&- &
  child=$!
  wait "$child" || status=$?
  child=''
  return "$status"
}

stop() { # PID, which leads a process group
  local deadline=$((SECONDS + 30))
  kill -TERM -- "-$1" 2>/dev/null || return 0
  while kill -0 "$1" 2>/dev/null && ((SECONDS < deadline)); do sleep 0.1; done
  kill -KILL -- "-$1" 2>/dev/null || true
}

clean_up() {
  local status=$? server
  trap '' INT TERM HUP
  exec >&3 2>&3 # A signal can arrive while output goes to a log.
  set +e
  [[ -z $child ]] || stop "$child"
  for server in $manager "${servers[@]}"; do stop "$server"; done
  if [[ $lab_is_ours ]]; then
    "$LAB" down
    [[ ! -d $LAB_DIR/run/log ]] || cp -r "$LAB_DIR/run/log" "$logs/lab"
  fi
  rm -rf "$scratch"
  say "logs are in $logs"
  exit "$status"
}

# --- setting up

# Crates that use the runtime where it is, and not a copy, share its build.
generate() { # the arguments of `scaffold`
  say "generate $crate"
  slow env -C "$ROOT" "$E2E/orc-scaffold" scaffold "$@" --force --runtime-path runtime --out "$crate" &>"$logs/scaffold.log" ||
    { cat "$logs/scaffold.log"; die "could not generate the crate"; }
}

build_manager() { # [the binary's name, then further arguments for cargo]
  local name=${1:-manager}
  say "build $crate"
  slow env -C "$crate" cargo build --bin "$name" ${simulated:+--features simulator} "${@:2}" \
    --message-format json-render-diagnostics >"$scratch/build.json" ||
    die "the manager does not build"
  # Crates that share a target folder overwrite each other's `manager`.
  cp "$(sed -n 's/.*"executable":"\([^"]*\)".*/\1/p' "$scratch/build.json")" "$scratch/$name"
}

start_lab() {
  if [[ ! $reuse_lab ]]; then
    local parts=()
    [[ $simulated ]] || IFS=, read -ra parts <<<"$services"
    say "start the lab"
    lab_is_ours=yes
    slow "$LAB" up "${parts[@]}" kube >"$logs/lab.log" || die "the lab did not start"
  fi
  # Octavia makes a security group in its own project for each load balancer, and the default quota is ten.
  if "$LAB" status | grep '^octavia ' >/dev/null; then
    openstack --os-cloud openstack-admin quota set --force --secgroups -1 --secgroup-rules -1 service ||
      die "could not lift the quota of Octavia's project"
  fi
}

deployment() { kubectl get -f "$scratch/deployment.yaml" -o "jsonpath={$1}"; }

deploy() {
  say "apply config/default"
  # A pod that is not `restricted` gets only a warning here.
  kubectl apply -k "$crate/config/default" --warnings-as-errors >/dev/null || die "the API server did not accept config/default"
  kubectl kustomize "$crate/config/default" | awk -v RS='\n---\n' '/(^|\n)kind: Deployment\n/' >"$scratch/deployment.yaml"
  kubectl kustomize "$crate/config/crd" | kubectl wait -f - --for condition=Established --timeout 60s >/dev/null ||
    die "the CRDs were not established"
}

# Writes a kubeconfig that has what the manager's pod would have: its account's token and its namespace.
write_kubeconfig() { # FILE
  local namespace token
  namespace=$(deployment .metadata.namespace)
  token=$(kubectl create token "$(deployment .spec.template.spec.serviceAccountName)" -n "$namespace" --duration 12h)
  kubectl config view --minify --raw >"$1"
  {
    kubectl --kubeconfig "$1" config delete-user admin
    kubectl --kubeconfig "$1" config set-credentials manager --token "$token"
    kubectl --kubeconfig "$1" config set-context --current --user manager --namespace "$namespace"
  } >/dev/null
}

free_port() { "$PYTHON" -c 'import socket; print(socket.create_server(("127.0.0.1", 0)).getsockname()[1])'; }

probes_pass() { # PORT
  "$PYTHON" -c 'import sys, urllib.request as r; [r.build_opener(r.ProxyHandler({})).open(url, timeout=5) for url in sys.argv[1:]]' \
    "http://127.0.0.1:$1"/{healthz,readyz} 2>/dev/null
}

# The lab runs no pods, so this runs the Deployment's command line here, listening on loopback only.
start_manager() { # further arguments
  local arguments port metrics_port deadline=$((SECONDS + 60))
  write_kubeconfig "$scratch/manager.kubeconfig"
  port=$(free_port) metrics_port=$(free_port)
  metrics_url=http://127.0.0.1:$metrics_port/metrics
  read -ra arguments <<<"$(deployment '.spec.template.spec.containers[0].args[*]' |
    sed -E "s/(--health-probe-bind-address=)[^ ]*/\1127.0.0.1:$port/; s/(--metrics-bind-address=)[^ ]*:[0-9]+/\1127.0.0.1:$metrics_port/")"
  arguments+=("$@")
  say "start manager ${arguments[*]}"
  ((${#launcher[@]})) || launcher=(env -i KUBECONFIG="$scratch/manager.kubeconfig" "$scratch/manager")
  setsid "${launcher[@]}" "${arguments[@]}" &>>"$logs/manager.log" &
  manager=$!
  until probes_pass "$port"; do
    if ! kill -0 "$manager" 2>/dev/null || ((SECONDS > deadline)); then
      tail -n 20 "$logs/manager.log" | indent >&2
      die "the manager did not become ready"
    fi
    sleep 0.5
  done
}

# The manager's own count, without its logins.
cloud_writes() {
  "$PYTHON" -c 'import sys, urllib.request as r; print(r.urlopen(sys.argv[1]).read().decode())' "$metrics_url" >"$scratch/metrics"
  grep '^orc_cloud_requests_total' "$scratch/metrics" | grep -v -e '"GET"' -e 'service="login"' | sort || true
}

serve() { # NAME COMMAND...: runs a server until the end
  setsid "${@:2}" </dev/null &>"$logs/$1.log" 3>&- &
  servers+=($!)
}

# Builds the crate's simulator, and has it stand in for the cloud. The files of its Secret go into FOLDER.
start_simulator() { # FOLDER
  local log=$logs/simulator.log
  build_manager simulator
  rm -f "$log"
  serve simulator "$scratch/simulator" --listen 127.0.0.1:0 --credentials "$1"
  until simulator_url=$(grep -so 'http://127.*' "$log"); do
    kill -0 "${servers[-1]}" || die "the simulator did not start; see $log"
    sleep 0.2
  done
  clouds=$1/clouds.yaml
}

simulator_holdings() {
  "$PYTHON" -c 'import json, sys, urllib.request as r; [print(path, id) for path, ids in json.load(r.urlopen(sys.argv[1])).items() for id in ids]' \
    "$simulator_url/simulator/resources"
}

inventory() { # NAME
  if [[ $simulated ]]; then simulator_holdings; else slow "$PYTHON" "$E2E/inventory.py"; fi >"$logs/cloud-$1.txt" ||
    die "could not list the cloud"
}

# --- checks

pass() { passed=$((passed + 1)); echo "ok      $*" | tee -a "$logs/results.txt"; }
fail() { [[ ${failures[*]: -1} == "$1" ]] || failures+=("$1"); echo "FAILED  $1${2:+: $2}" | tee -a "$logs/results.txt"; }

expect() { # NAME EXPECTED COMMAND...: waits for its output to contain EXPECTED
  local found deadline=$((SECONDS + 30))
  until found=$("${@:3}" 2>&1 | tr -d '\0' || true) && [[ $found == *"$2"* ]]; do
    ((SECONDS < deadline)) || { fail "$1" "expected '$2', found '$found'"; return; }
    sleep 0.5
  done
  pass "$1"
}

find_cases() { # that match $filter, and that $brief does not leave out
  local name
  cases=()
  while read -r name; do
    [[ $brief && $name =~ -($RUNTIME_CASES)$ && ! $name =~ ^($RUNTIME_KINDS)- ]] || cases+=("$name")
  done < <(find "$crate/tests/kuttl" -mindepth 1 -maxdepth 1 -type d -printf '%f\n' | grep -E -e "$filter" | sort)
}

check_kuttl() { # LOG, then further arguments for kuttl
  local status=0 name good=0 log=$logs/$1 names
  names=$(IFS='|' && echo "${cases[*]}")
  say "run ${#cases[@]} kuttl cases, $parallel at a time; follow them in $log"
  # kuttl writes a kubeconfig into its working folder, which therefore is not the crate's.
  ln -sf "$crate"/{kuttl-test.yaml,tests} "$scratch"
  slow env -C "$scratch" E2E_KUTTL_OSCLOUDS="$clouds" E2E_KUTTL_CACERT_OPT= \
    E2E_EXTERNAL_NETWORK_NAME=public E2E_KUTTL_FLAVOR=m1.tiny \
    kubectl-kuttl test --parallel "$parallel" --test "^($names)\$" "${@:2}" &>"$log" || status=$?

  # Go by the folders, since kuttl also exits 0 when it ran nothing, checked nothing or passed over a file.
  for name in "${cases[@]}"; do
    if [[ -z $(find "$crate/tests/kuttl/$name" -name '[0-9]*-assert*.yaml') ]]; then
      fail "$name" "it has no assert file"
    elif grep -F "| $name | Ignoring " "$log"; then
      fail "$name" "kuttl passed over a file"
    elif grep -qF -e "--- PASS: kuttl/harness/$name (" "$log"; then
      good=$((good + 1))
      pass "$name"
    elif grep -qF -e "--- FAIL: kuttl/harness/$name (" "$log"; then
      fail "$name"
      # What the case said, without the running commentary.
      awk -v case="kuttl/harness/$name" '/^(===|---) / { mine = $3 == case; next } mine && !/logger\.go:/' "$log" |
        tail -n 40 | cut -c -400
    else
      fail "$name" "kuttl did not run it"
    fi
  done
  if ((status && good == ${#cases[@]})); then fail kuttl "exit status $status"; fi
  if ((status && !good)); then tail -n 10 "$log" | indent; fi
  say "$good of ${#cases[@]} kuttl cases passed"
}

check_samples() { # FILE [SECRET SOURCE]
  local namespace=samples-$$ samples=$1 log=$logs/samples.log objects
  local kubectl=(kubectl --namespace "$namespace")
  say "apply $samples"
  kubectl create namespace "$namespace" >"$log"
  "${kubectl[@]}" create secret generic "${2:-openstack-clouds}" --from-file "${3:-$clouds}" >>"$log"
  # The outer limit is there because kubectl's applies to each object in turn.
  if "${kubectl[@]}" apply -f "$samples" &>>"$log" &&
    mapfile -t objects < <("${kubectl[@]}" get -f "$samples" -o name | grep -v '^secret/') &&
    slow timeout 300 "${kubectl[@]}" wait "${objects[@]}" --for condition=Available --timeout 300s &>>"$log"; then
    pass "all $(grep -c 'condition met' "$log") samples become Available"
  else
    fail "samples become Available"
    { tail -n 5 "$log"; "${kubectl[@]}" get -f "$samples" -o wide --no-headers 2>&1 | grep -v -e ' True ' -e '^$' || true; } | indent
    "${kubectl[@]}" get -f "$samples" -o yaml &>>"$log" || true
  fi
  if slow kubectl delete namespace "$namespace" --timeout 300s &>>"$log"; then
    pass "the samples' namespace is deleted"
  else
    fail "the samples' namespace is deleted"
    "${kubectl[@]}" get -f "$samples" --ignore-not-found -o wide 2>&1 | indent || true
  fi
}

check_cloud() {
  inventory after
  if diff "$logs"/cloud-{before,after}.txt >"$logs/cloud.diff"; then
    pass "the cloud holds the $(wc -l <"$logs/cloud-after.txt") resources that it held before, and no others"
  else
    fail "the cloud holds what it held before"
    sed -n 's/^>/    left behind:/p; s/^</    lost:/p' "$logs/cloud.diff"
  fi
}

check_manager() {
  local status=0
  if kill -0 "$manager" 2>/dev/null; then
    stop "$manager"
    wait "$manager" || status=$?
    if ((status)); then fail "the manager stops cleanly" "exit status $status"; else pass "the manager stops cleanly"; fi
  else
    fail "the manager keeps running"
    tail -n 20 "$logs/manager.log" | indent
  fi
  manager=''
  check_role "the manager's role denies it nothing" "$logs/manager.log"
}

check_role() { # NAME LOG...
  # The API server's own words for an RBAC denial. A write to a terminating namespace is a 403 too, but not this one.
  if grep -m 5 -E 'User \\*"system:serviceaccount:[^ ]* cannot ' "${@:2}" | indent; then fail "$1"; else pass "$1"; fi
}

# --- the sweep's checks of each kind, which need $model, $knowledge and $timeout

wants() { [[ ! $only || ,$only, == *,$1,* ]]; } # PART

# The checks are a test target of the workspace. Built once and copied, they need no cargo while the lab runs.
build_checks() {
  [[ ! -f $scratch/checks ]] || return 0
  say "build the checks"
  slow "${WORKSPACE_TEST[@]}" --features orc-faults/lab --test sweep --no-run --message-format json-render-diagnostics \
    >"$scratch/build.json" || die "the checks do not build"
  cp "$(sed -n 's/.*"executable":"\([^"]*\/sweep-[^"]*\)".*/\1/p' "$scratch/build.json")" "$scratch/checks"
}

run_checks() { # VARIABLE=VALUE... PROGRAM ARGUMENT...
  slow env RUST_BACKTRACE=0 ORC_MANAGER="$scratch/manager" ORC_MODEL="$model" ORC_LOGS="$logs/checks" ORC_TIMEOUT="$timeout" \
    ORC_KNOWLEDGE="$knowledge" ORC_PYTHON="$PYTHON" ORC_MANAGER_LOG="$logs/manager.log" TMPDIR="$scratch" "$@"
}

check_kinds() { # BATCH KINDS [VARIABLE=VALUE]...
  local check checks=() verdict name reason results=$logs/checks-$1.txt
  for check in "${kind_checks[@]}"; do
    if wants "$check"; then checks+=("$check"); fi
  done
  ((${#checks[@]})) || return 0
  say "run the checks ${checks[*]}; follow them in $results"
  touch "$results"
  run_checks ORC_KINDS="$2" ORC_CHECKS="$(IFS=, && echo "${checks[*]}")" ORC_RESULTS="$results" "${@:3}" \
    "$scratch/checks" --exact each_kind_passes_its_checks &>"$logs/checks-$1.log" || fail "the checks run" "see $logs/checks-$1.log"
  while IFS=$'\t' read -r verdict name reason; do
    "$verdict" "$name" ${reason:+"$reason"}
  done < <(sort -s -t $'\t' -k 2,2 "$results")
}

# --- beginning and end

begin() {
  command -v cargo >/dev/null || die "cargo is not on PATH"
  eval "$("$LAB" env)"
  PYTHON=$LAB_DIR/venv/bin/python clouds=$LAB_DIR/clouds.yaml
  export PYTHONPATH=$E2E PYTHONDONTWRITEBYTECODE=1
  export no_proxy=127.0.0.1${no_proxy:+,$no_proxy} NO_PROXY=127.0.0.1${NO_PROXY:+,$NO_PROXY}
  if "$LAB" status >/dev/null; then
    [[ $reuse_lab ]] || die "a lab is up, and starting one would discard its data. Pass --reuse-lab, or run: $LAB down"
  else
    [[ ! $reuse_lab ]] || die "--reuse-lab, but no lab is up. Start one with: $LAB up"
  fi

  mkdir -p "$logs"
  logs=$(mktemp -d "$(realpath "$logs")/$(date -u +%Y%m%d-%H%M%S).XXX")
  scratch=$(mktemp -d) # For the binary and for credentials, which do not belong with the logs.
  exec 3>&2
  trap clean_up EXIT
  trap 'exit 129' HUP
  trap 'exit 130' INT
  trap 'exit 143' TERM

  slow "$E2E/install" ${reuse_lab:+kuttl} || die "could not install the lab and kuttl"
}

finish() {
  if ((${#failures[@]})); then printf 'failed: %s\n' "${failures[@]}"; fi
  echo "e2e: $passed passed, ${#failures[@]} failed"
  ((${#failures[@]} == 0))
}
