package main

import (
	"path/filepath"
	"testing"

	"github.com/dexwright/dexwright/testapks"
)

func TestJNIOnRealLibraries(t *testing.T) {
	variables := map[string]string{"JAR": testapks.Tool(t, "jar"), "NETTY": testapks.App(t, "appium-uiautomator2-server-v10.6.6.apk")}
	for _, l := range testapks.Libraries(t) {
		switch l.Source + " " + l.ABI {
		case "sqlite-cordova arm64-v8a":
			variables["SQLITE_SO"], variables["SQLITE_JAR"], variables["SQLITE_JAVA"] = l.Path, l.Container, l.Java
		case "espresso arm64-v8a":
			variables["ESPRESSO_SO"], variables["ESPRESSO"] = l.Path, l.Container
		}
	}
	runScripts(t, filepath.Join("testdata", "jni"), variables)
}
