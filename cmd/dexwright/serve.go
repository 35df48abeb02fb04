package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"net"
	"os"
	"runtime"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"github.com/dexwright/dexwright/apk"
	"github.com/dexwright/dexwright/internal/offload/carried"
	"github.com/dexwright/dexwright/internal/offload/serve"
	"github.com/dexwright/dexwright/internal/words"
)

func serveCommand(flags *pflag.FlagSet) action {
	o := serve.Options{Log: log.New(os.Stderr, "", log.LstdFlags)}
	listen := flags.String("listen", carried.DefaultAddress, "listen on `ADDRESS`: HOST:PORT, or a port on loopback")
	flags.StringVar(&o.Runtime, "runtime", "", "run the methods with `PROGRAM`: dalvikvm or artrun, by default from PATH")
	secret := flags.String("secret", "", "take the secret that the app was built with from `FILE`")
	flags.StringVar(&o.Libraries, "libraries", "", "take this machine's builds of the app's native libraries from `DIR`")
	flags.IntVar(&o.Workers, "workers", 0, "run `N` calls at once, by default one for each CPU")
	flags.DurationVar(&o.TimeLimit, "time-limit", time.Minute, "stop a call after `DURATION`")
	memory := flags.Int("memory-limit", 512, "stop a call that takes more than `MB` megabytes")
	message := flags.Int("max-message", 16, "refuse a request or reply of more than `MB` megabytes")
	return func(ctx context.Context, args []string) error {
		if !flags.Changed("workers") {
			o.Workers = min(runtime.GOMAXPROCS(0), 1024)
		}
		for _, f := range []struct {
			name               string
			value, least, most int
		}{{"workers", o.Workers, 1, 1024}, {"memory-limit", *memory, 16, 1 << 20}, {"max-message", *message, 1, 1024}} {
			if f.value < f.least || f.value > f.most {
				return usagef("--%s must be from %d to %d", f.name, f.least, f.most)
			}
		}
		if o.TimeLimit <= 0 {
			return usagef("--time-limit must be above zero, such as 30s")
		}
		o.MemoryLimit, o.MaxMessage = int64(*memory)<<20, uint32(*message)<<20
		address, err := listenAddress(*listen)
		if err != nil {
			return err
		}
		return serveApp(ctx, args, address, *secret, o)
	}
}

// listenAddress takes a missing host for loopback, where Go would take it for every interface.
func listenAddress(given string) (string, error) {
	full := given
	if !strings.Contains(given, ":") {
		full = ":" + given
	}
	host, port, err := net.SplitHostPort(full)
	if err == nil {
		_, err = strconv.ParseUint(port, 10, 16)
	}
	if err != nil {
		return "", usagef("--listen %q is no address: give HOST:PORT, or a port", given)
	}
	if host == "" {
		host = "127.0.0.1"
	}
	return net.JoinHostPort(host, port), nil
}

func serveApp(ctx context.Context, paths []string, address, secret string, o serve.Options) error {
	server, err := startServer(ctx, paths, secret, o)
	if err != nil {
		return err
	}
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return errors.Join(fmt.Errorf("%w: choose another address with --listen", err), server.Close())
	}
	if tcp, ok := listener.Addr().(*net.TCPAddr); ok && !tcp.IP.IsLoopback() {
		warn("other machines can reach this server, whoever has the app has its secret, and messages are not encrypted")
	}
	if err := show("listening on " + listener.Addr().String() + "\n"); err != nil {
		return errors.Join(err, listener.Close(), server.Close())
	}
	server.Serve(listener)
	return server.Close()
}

func startServer(ctx context.Context, paths []string, secret string, o serve.Options) (*serve.Server, error) {
	app, err := apk.Open(paths...)
	if err != nil {
		return nil, err
	}
	defer app.Close()
	if _, err := carried.Read(app); err != nil {
		return nil, about(paths[0], err)
	}
	if o.Libraries != "" {
		if _, err := os.ReadDir(o.Libraries); err != nil {
			return nil, fmt.Errorf("--libraries: %w", err)
		}
	}
	var notice string
	if o.Secret, notice, err = carried.Secret(secret); err != nil {
		return nil, err
	}
	if notice != "" {
		fmt.Fprintln(os.Stderr, words.Printable(notice))
	}
	return serve.Start(ctx, app, o)
}
