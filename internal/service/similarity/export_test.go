package similarity

// LimitTo lowers the limits of a check, so that a small class reaches them.
func LimitTo(svc *Service, attempts, programs, bytes int) {
	svc.limits = limits{attempts: attempts, room: amount{programs, bytes}, mostBytes: bytes}
}
