// Package apk reads Android apps in the containers they come in, lets their
// files be replaced, and writes them back aligned and signed.
//
// An [App] is an APK, a set of split APKs (files, a folder, .apks or .xapk), an
// app bundle, a zip of dex files or a bare dex. Whatever the container, it is a
// list of [Part] values, each with the file names that it would have in an APK:
//
//	app, err := apk.Open("app.apk")
//	base := app.Parts()[0]
//	dex, err := base.ReadFile(base.DexNames()[0])
//	err = base.SetDex([][]byte{rewrite(dex)}, moves)
//	key, err := apk.LoadKey(apk.KeyOptions{})
//	err = app.Write(ctx, "out.apk", key)
//
// Nothing is unpacked to disk. Entries that were not set are copied without
// being compressed again, and the same input and key give the same bytes.
//
// [Part.ReadXML], [Part.ReadStrings] and [App.ReadConstants] read compiled resources.
//
// The package does not parse code, does not check the input's
// signature, and makes neither v4 signatures nor key rotations.
package apk
