package verify

import "github.com/bundle-gen/bundle-gen/generator/internal/diag"

func define(id string, severity diag.Severity, summary, remedy string) diag.Kind {
	return diag.Define(diag.Kind{ID: id, Family: diag.Trials, Severity: severity, Summary: summary, Remedy: remedy})
}

var (
	installRefused = define("install-refused", diag.Error,
		"The API server refused an object or the controller's pod, or the tenant could not install their part.",
		"correct the object that the finding names")
	forbidden = define("forbidden", diag.Error,
		"The controller made a request that the install does not allow.",
		"grant the permission, or keep the controller from asking")
	exited = define("exited", diag.Error,
		"The controller's process exited.",
		"give it what it lacks with verify.args, verify.env, verify.files or verify.manifests; --logs keeps its whole log")
	notReady = define("not-ready", diag.Error,
		"The controller's readiness probe never passed.",
		"check the probe's port and path; if it waits for something, give it that with verify.args, verify.env, "+
			"verify.files or verify.manifests")
	missingKind = define("missing-kind", diag.Error,
		"The controller or the install needs a kind that the cluster lacks.",
		"add its CRD to verify.manifests")
	notReconciled = define("not-reconciled", diag.Error,
		"The controller did not react to a sample in a watched namespace.",
		"check what the controller watches")
	webhookFailed = define("webhook-failed", diag.Error,
		"A webhook did not answer, or was called for a namespace that is not watched.",
		"check the webhook's Service, port, path and certificate")
	notSettled = define("not-settled", diag.Warning,
		"The controller never stopped writing one object.",
		"write only when something has changed: each write to a watched object starts another reconcile")

	notRun = diag.NewNote("verify-not-run", "`verify` only installed, and ran no controller.",
		"if there is a controller, name its main package under verify.main, or pass --binary")
	failing = diag.NewNote("verify-reconciles-fail",
		"The controller's reconciles kept failing, so `verify` did not see the requests that would follow.",
		"give it what it lacks with verify.args, verify.env, verify.files or verify.manifests, such as a fake provider")
	untried = diag.NewNote("verify-untried", "`verify` left out a part of the install, or had no sample for it.",
		"add a sample under verify.samples, or test that part on a real cluster")
)
