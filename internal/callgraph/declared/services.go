package declared

import (
	"strings"

	"github.com/dexwright/dexwright/apk"
)

// readServices reads the files of java.util.ServiceLoader: a class a line, with comments after '#'.
func (r *reader) readServices(p *apk.Part) {
	for _, name := range p.FileNames() {
		service, ok := strings.CutPrefix(name, "META-INF/services/")
		if !ok || !isName(service) {
			continue
		}
		data, err := p.ReadFile(name)
		if err != nil {
			r.warn(err)
		}
		service = descriptor(service)
		for line := range strings.FieldsFuncSeq(string(data), func(c rune) bool { return c == '\n' || c == '\r' }) {
			line, _, _ = strings.Cut(line, "#")
			if class := strings.TrimSpace(line); isName(class) {
				r.names.Services[service] = append(r.names.Services[service], descriptor(class))
			}
		}
	}
}
