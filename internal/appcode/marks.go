package appcode

import (
	"regexp"

	"github.com/dexwright/dexwright/apk"
)

var mark = regexp.MustCompile(`~~[DR]8\{[^\x00]*`)

// Marks returns the strings in which D8 and R8 say how they built an app, as ~~D8{"compilation-mode":"debug",...}. They
// are those of the first dex file that has any: when D8 merges more than fits one file, it leaves the others unmarked.
func Marks(app *apk.App) ([]string, error) {
	base := app.Parts()[0]
	for _, name := range base.DexNames() {
		dex, err := base.ReadFile(name)
		if err != nil {
			return nil, err
		}
		var marks []string
		for _, found := range mark.FindAll(dex, -1) {
			marks = append(marks, string(found))
		}
		if marks != nil {
			return marks, nil
		}
	}
	return nil, nil
}
