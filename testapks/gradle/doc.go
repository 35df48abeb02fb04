// Package gradle tests the Gradle plugin. It runs the plugin's own tests, and builds testdata/shop with the published
// plugin and the real Android Gradle Plugin. setup.sh provides those, and a made-up SDK.
package gradle
