package interp

// The words of ANativeActivity, from the NDK's android/native_activity.h.
const (
	activityCallbacks = iota
	activityVM
	activityEnv
	activityObject

	// callbackCount is the length of ANativeActivityCallbacks. Each function takes the activity first.
	callbackCount = 16
)

// The words of android_app, from the NDK's android_native_app_glue.h. Both functions take the app first.
const (
	appOnCommand = 1 + iota
	appOnInput
	appActivity
)

// The blocks that the system owns, as the start of a site without an owner.
const (
	activityBlock = iota
	callbacksBlock
	appBlock
)

// A callback is a function that the system calls with a pointer.
type callback struct{ function, argument value }

func (p *Program) systemBlock(which int64) value { return p.blockOf(site{start: which}) }

func (p *Program) wordOf(block value, n int) value { return p.plus(block, int64(n)*int64(p.word)) }

// CreateActivity runs a library's ANativeActivity_onCreate.
func (p *Program) CreateActivity(library int, address uint64) *Context {
	activity := p.systemBlock(activityBlock)
	if p.calledBack == nil {
		p.calledBack = map[callback]bool{}
		p.share(p.wordOf(activity, activityCallbacks), p.systemBlock(callbacksBlock))
		p.share(p.wordOf(activity, activityVM), javaVM)
		p.share(p.wordOf(activity, activityEnv), jniEnv)
		p.share(p.wordOf(activity, activityObject), p.named(kindObject, "Landroid/app/NativeActivity;"))
	}
	return p.rootWith(library, address, activity)
}

// ActivityMain runs a library's android_main, once an activity has been created.
func (p *Program) ActivityMain(library int, address uint64) *Context {
	app := p.systemBlock(appBlock)
	p.share(p.wordOf(app, appActivity), p.systemBlock(activityBlock))
	return p.rootWith(library, address, app)
}

// ActivityCallbacks runs those functions that have not run yet, of the ones stored in an activity's callbacks or in an
// android_app. The NDK's glue calls the latter by way of the system's looper, which cannot be followed. Any block that
// has the activity in the right word is taken for an android_app.
func (p *Program) ActivityCallbacks() (contexts []*Context) {
	if p.calledBack == nil {
		return nil
	}
	call := func(word, argument value) {
		var one [1]value
		for _, a := range p.atomsOf(p.sharedWord(word).v, &one) {
			if c := (callback{a, argument}); a.is(kindImage) && p.isCode(a) && !p.calledBack[c] {
				p.calledBack[c] = true
				contexts = append(contexts, p.rootWith(a.index(), uint64(a.offset()), argument))
			}
		}
	}
	activity := p.systemBlock(activityBlock)
	for n := range callbackCount {
		call(p.wordOf(p.systemBlock(callbacksBlock), n), activity)
	}
	p.steps -= len(p.shared) / itemsPerStep
	for i, address := range p.addresses.items {
		if app := address.base(); app.kind() == kindHeap && address == p.wordOf(app, appActivity) && p.shared[i].v&^marks == activity {
			call(p.wordOf(app, appOnCommand), app)
			call(p.wordOf(app, appOnInput), app)
		}
	}
	return contexts
}
