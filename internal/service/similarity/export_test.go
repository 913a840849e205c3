package similarity

// LimitTo lowers the limits of a check, so that a small class reaches them.
func LimitTo(svc *Service, attempts, programs, mostBytes int) {
	svc.limits = limits{attempts: attempts, programs: programs, bytes: mostBytes, mostBytes: mostBytes}
}
