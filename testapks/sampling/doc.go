// Package sampling has only tests. They record a program on ART with Linux's perf, and judge the command vertical by
// what the program's own clocks measured.
package sampling
