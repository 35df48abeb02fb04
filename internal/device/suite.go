package device

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/dexwright/dexwright/apk"
)

// The runtime's listeners, and the classes that they extend.
const (
	androidXListener = "dexwright.runtime.TestListener"
	androidXBase     = "Landroidx/test/internal/runner/listener/InstrumentationRunListener;"
	junitListener    = "dexwright.runtime.JUnitListener"
	junitBase        = "Lorg/junit/runner/notification/RunListener;"
)

const (
	orchestratorPackage = "androidx.test.orchestrator"
	orchestratorRunner  = orchestratorPackage + "/" + orchestratorPackage + ".AndroidTestOrchestrator"
	servicesPackage     = "androidx.test.services"
)

// A suite is a test APK and the runner to start in it.
type suite struct {
	*app
	runner apk.Runner
	// listener is the best of the runtime's that the runner can load, or empty.
	listener string
}

// readSuite takes the runner of the given class, or else the only one, or else the only one that targets the app.
func readSuite(path, class string, target *app) (*suite, error) {
	a, err := readInstallable(path)
	if err != nil {
		return nil, err
	}
	if len(a.Runners) == 0 {
		return nil, fmt.Errorf("%s: declares no <instrumentation>, so it is no test APK; give the one built by assembleAndroidTest", path)
	}
	fitting := slices.DeleteFunc(slices.Clone(a.Runners), func(r apk.Runner) bool {
		if class != "" {
			return r.Class != class
		}
		return len(a.Runners) > 1 && r.Target != target.Package
	})
	if len(fitting) != 1 {
		var classes []string
		for _, r := range a.Runners {
			classes = append(classes, r.Class)
		}
		return nil, fmt.Errorf("%s: give --runner one of %s", path, strings.Join(classes, ", "))
	}
	listener, err := chooseListener(a, target)
	return &suite{a, fitting[0], listener}, err
}

// chooseListener looks in the app too, since Gradle leaves out of a test APK the libraries that the app has.
func chooseListener(apps ...*app) (string, error) {
	defined := map[string]bool{androidXBase: false, junitBase: false}
	for _, a := range apps {
		if err := a.findClasses(defined); err != nil {
			return "", fmt.Errorf("%s: %w", a.path, err)
		}
		if defined[junitBase] && defined[androidXBase] {
			return androidXListener, nil
		}
	}
	if defined[junitBase] {
		return junitListener, nil
	}
	return "", nil
}

func (r *runner) test(ctx context.Context, s *suite) error {
	component := s.Package + "/" + s.runner.Class
	words := []string{"am", "instrument", "-w", "-r"}
	for _, argument := range r.runnerArguments(s) {
		words = append(words, "-e", argument.Key, argument.Value)
	}
	script := quote(append(words, component)...)
	if r.plan.Orchestrator {
		var err error
		if script, err = r.orchestrate(ctx, append(words, "-e", "targetInstrumentation", component, orchestratorRunner)); err != nil {
			return err
		}
	}
	r.note("Running the tests of %s.", s.Package)
	results := &testResults{note: r.note}
	_, err := r.lines(ctx, script, results.read)
	if err == nil {
		err = results.verdict()
	}
	if r.plan.Orchestrator && ctx.Err() == nil {
		if lost := r.checkGuard(ctx); err == nil {
			err = lost
		} else if lost != nil {
			r.warn("%v", lost)
		}
	}
	if s.runner.Target != r.app.Package {
		_ = pause(ctx) // Collecting notices an interrupt.
	}
	return err
}

// runnerArguments adds the runtime's listener to the user's, where the runner can load it.
func (r *runner) runnerArguments(s *suite) (arguments []Argument) {
	var listeners []string
	for _, argument := range r.plan.Arguments {
		if argument.Key == "listener" {
			listeners = append(listeners, strings.Split(argument.Value, ",")...)
		} else {
			arguments = append(arguments, argument)
		}
	}
	switch {
	case r.app.probes == nil, slices.Contains(listeners, androidXListener), slices.Contains(listeners, junitListener):
	case s.runner.Target != r.app.Package:
		r.warn("the tests run in the process of %s, not in the app's, so they get no recordings of their own", s.runner.Target)
	case s.listener == "":
		r.warn("%s has no JUnit 4, so its tests get no recordings of their own; have the last one call dexwright.runtime.Dexwright.save", s.path)
	default:
		listeners = append(listeners, s.listener)
	}
	if len(listeners) > 0 {
		arguments = append(arguments, Argument{"listener", strings.Join(listeners, ",")})
	}
	return arguments
}

// orchestrate returns the script that runs a command under Test Orchestrator's shell server.
//
// That server clears the app's data with the pm on its PATH. It gets one that first copies the recordings away, which
// saves those of crashed tests and of other processes too.
func (r *runner) orchestrate(ctx context.Context, command []string) (string, error) {
	var services string
	for _, name := range []string{orchestratorPackage, servicesPackage} {
		said, err := r.output(ctx, quote("pm", "path", name))
		if err != nil && !errors.As(err, new(*scriptError)) {
			return "", err
		}
		var installed bool
		if services, installed = strings.CutPrefix(lastLine(said), "package:"); !installed {
			return "", fmt.Errorf("%s is not installed: give the APKs of androidx.test:orchestrator and androidx.test.services:test-services, each with --install", name)
		}
	}
	bin := r.scratch() + "/bin"
	guard := fmt.Sprintf("#!/system/bin/sh\n[ \"$1 $2\" != %s ] || (%s) 2>>%s\nPATH=${PATH#*:}\nexec pm \"$@\"",
		quote("clear "+r.app.Package), r.keepScript(), quote(bin+"/errors"))
	write := fmt.Sprintf("mkdir -p %[1]s && cd %[1]s && : >errors && echo %s >pm && chmod 755 pm", quote(bin), quote(guard))
	if _, err := r.output(ctx, write); err != nil {
		return "", fmt.Errorf("cannot write to %s: %w", bin, err)
	}
	return fmt.Sprintf("PATH=%s:$PATH CLASSPATH=%s %s %s", quote(bin), quote(services),
		quote("app_process", "/", servicesPackage+".shellexecutor.ShellMain"), quote(command...)), nil
}

// checkGuard removes what [runner.orchestrate] wrote, and fails if recordings were cleared without a copy.
func (r *runner) checkGuard(ctx context.Context) error {
	said, err := r.output(ctx, fmt.Sprintf("cat %[1]s/errors && rm -r %[1]s", quote(r.scratch()+"/bin")))
	if err == nil && said != "" {
		err = fmt.Errorf("recordings were lost when the app's data was cleared: %s", lastLine(said))
	}
	return err
}
