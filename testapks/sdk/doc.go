// Package sdk tests that the code which is added to an app links only to the public API of Android 5. That code is
// compiled against a later class library, which has hidden overloads too.
package sdk
