package main

type serveCommand struct{}
type userCommand struct{}
