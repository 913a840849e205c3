//go:build !linux

package main

import "github.com/alecthomas/kong"

// becomeService has nothing to do, since only Linux has the package.
func becomeService(*kong.Context) error { return nil }

func actsAsService() bool { return false }

func isPackagedService() bool { return false }

func checkOwner(string) error { return nil }

func afterRestoring(string) {}
