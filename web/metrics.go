package web

import (
	"strconv"
	"time"

	"github.com/labstack/echo/v4"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"
)

const metricsPath = "/metrics"

// workNames label the queue's priorities.
var workNames = []string{"submission", "run", "explanation", "rejudge", "audit"}

type metrics struct {
	registry *prometheus.Registry
	requests *prometheus.HistogramVec
	jobs     *prometheus.GaugeVec
}

func newMetrics() metrics {
	m := metrics{
		registry: prometheus.NewRegistry(),
		requests: prometheus.NewHistogramVec(prometheus.HistogramOpts{Name: "judge_http_request_seconds", Help: "Time to answer a request."}, []string{"route", "status"}),
		jobs:     prometheus.NewGaugeVec(prometheus.GaugeOpts{Name: "judge_jobs", Help: "Jobs in the queue. Failed ones are judge errors."}, []string{"work", "state"}),
	}
	m.registry.MustRegister(m.requests, m.jobs, collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	return m
}

// timed leaves out event streams, which last as long as a page is open.
func (m metrics) timed(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		start := time.Now()
		if err := next(c); err != nil {
			c.Error(err)
		}
		if !wantsStream(c) {
			m.requests.WithLabelValues(c.Path(), strconv.Itoa(c.Response().Status)).Observe(time.Since(start).Seconds())
		}
		return nil
	}
}

func (s *Server) serveMetrics(c echo.Context) error {
	health, err := s.app.Status.Health(ctxOf(c), actorOf(c))
	if err != nil {
		return err
	}
	for _, depth := range health.Queue {
		for state, count := range map[string]int{"queued": depth.Queued, "running": depth.Running, "failed": depth.Failed} {
			s.metrics.jobs.WithLabelValues(workNames[depth.Priority], state).Set(float64(count))
		}
	}
	promhttp.HandlerFor(s.metrics.registry, promhttp.HandlerOpts{}).ServeHTTP(c.Response(), c.Request())
	return nil
}
