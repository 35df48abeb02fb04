package sdk

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/dexwright/dexwright/testapks"
)

func TestRuntimesLinkOnAndroid5(t *testing.T) {
	dir := testapks.OldestSDK(t)
	ofPlatform := regexp.MustCompile(`(?m)^L(android|dalvik|java|javax|libcore|sun)/.*$`)
	for dex, guarded := range map[string][]string{
		"rewrite/internal/runtimedex/runtime.dex": {},
		"internal/offload/runtimedex/client.dex":  {"Ljavax/net/ssl/SSLParameters;->setEndpointIdentificationAlgorithm(Ljava/lang/String;)V"},
	} {
		path := filepath.Join("../..", dex)
		members := ofPlatform.FindAllString(testapks.Run(t, "baksmali", "list", "methods", path)+testapks.Run(t, "baksmali", "list", "fields", path), -1)
		if len(members) == 0 {
			t.Fatalf("baksmali lists nothing of the platform in %s", dex)
		}
		lacking := testapks.Run(t, "java", slices.Concat([]string{"-cp", dir + ":" + dir + "/*", "Lacking", filepath.Join(dir, "android.signature")}, members)...)
		if diff := cmp.Diff(guarded, strings.Fields(lacking)); diff != "" {
			t.Errorf("%s links to what Android 5 lacks (-guarded +found):\n%s", dex, diff)
		}
	}
}
