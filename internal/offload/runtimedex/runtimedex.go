// Package runtimedex holds what runtime/offload/build.sh compiles.
package runtimedex

import _ "embed"

// Client is the dex file that an offloading app carries, before its class Built is filled in.
//
//go:embed client.dex
var Client []byte

// Worker is the dex file of a server's worker process, whose main class is dexwright.runtime.offload.Worker.
//
//go:embed worker.dex
var Worker []byte

// StandIns is the dex file of the classes that a worker has in place of Android's Context, Resources and AssetManager.
//
//go:embed standins.dex
var StandIns []byte
