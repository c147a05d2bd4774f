// Command health judges objects as GitOps tools do.
//
//	health CRATE < objects.json
//
// For each object of a List it prints its kind and name, and the verdicts of kstatus, of Flux with the crate's
// expressions, and of Argo CD with the crate's script.
package main

import (
	"context"
	"fmt"
	"io"
	"log"
	"os"
	"path/filepath"

	"github.com/fluxcd/cli-utils/pkg/kstatus/status"
	"github.com/fluxcd/pkg/apis/kustomize"
	"github.com/fluxcd/pkg/runtime/cel"
	lua "github.com/yuin/gopher-lua"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"
)

func main() {
	var flux struct {
		Spec struct{ HealthCheckExprs []kustomize.CustomHealthCheck }
	}
	var argo struct{ Data map[string]string }
	read("flux-health.yaml", &flux)
	read("argocd-health.yaml", &argo)

	var list unstructured.UnstructuredList
	check(list.UnmarshalJSON(must(io.ReadAll(os.Stdin))))
	for _, object := range list.Items {
		kind := object.GroupVersionKind()
		script := argo.Data["resource.customizations.health."+kind.Group+"_"+kind.Kind]
		fmt.Println(kind.Kind+"/"+object.GetName(), must(status.Compute(&object)).Status,
			byFlux(&object, flux.Spec.HealthCheckExprs), byArgo(&object, script))
	}
}

func byFlux(object *unstructured.Unstructured, checks []kustomize.CustomHealthCheck) status.Status {
	for _, check := range checks {
		if check.APIVersion == object.GetAPIVersion() && check.Kind == object.GetKind() {
			evaluator := must(cel.NewStatusEvaluator(&check.HealthCheckExpressions))
			return must(evaluator.Evaluate(context.Background(), object)).Status
		}
	}
	return status.UnknownStatus
}

// byArgo runs the script in Argo CD's interpreter, with no more libraries than Argo CD gives one.
func byArgo(object *unstructured.Unstructured, script string) string {
	state := lua.NewState(lua.Options{SkipOpenLibs: true})
	defer state.Close()
	lua.OpenBase(state)
	lua.OpenTable(state)
	state.SetGlobal("obj", toLua(state, object.Object))
	check(state.DoString(script))
	return state.GetField(state.Get(-1), "status").String()
}

func toLua(state *lua.LState, value any) lua.LValue {
	table := state.NewTable()
	switch value := value.(type) {
	case map[string]any:
		for key, inner := range value {
			table.RawSetString(key, toLua(state, inner))
		}
	case []any:
		for _, inner := range value {
			table.Append(toLua(state, inner))
		}
	case string:
		return lua.LString(value)
	case int64:
		return lua.LNumber(value)
	case float64:
		return lua.LNumber(value)
	case bool:
		return lua.LBool(value)
	default:
		return lua.LNil
	}
	return table
}

func read(name string, into any) {
	check(yaml.Unmarshal(must(os.ReadFile(filepath.Join(os.Args[1], "config", "gitops", name))), into))
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
