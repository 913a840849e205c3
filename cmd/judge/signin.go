package main

import (
	"judge/internal/app"
	"judge/web"
)

// signInFlags choose how people sign in.
type signInFlags struct{}

// configure applies the flags, before the server starts.
func (f signInFlags) configure(*app.App, *web.Config) error { return nil }
