package web

import (
	"net/http"
	"net/netip"
	"slices"
	"strings"

	"github.com/labstack/echo/v4"
)

// provenAddress is the client's address for an exam's room. It is stricter than RealIP, which believes any private
// address: students on a campus have those too, and could then name one in the room.
func (s *Server) provenAddress(request *http.Request) netip.Addr {
	plain := func(a netip.Addr) netip.Addr { return a.Unmap().WithZone("") }
	peer, _ := netip.ParseAddrPort(request.RemoteAddr)
	address := plain(peer.Addr())
	// Each proxy appends the address that it was reached from.
	for _, hop := range slices.Backward(strings.Split(strings.Join(request.Header.Values(echo.HeaderXForwardedFor), ","), ",")) {
		isProxy := s.config.PublicURL != nil && address.IsLoopback() || slices.ContainsFunc(s.config.Proxies, func(p netip.Prefix) bool { return p.Contains(address) })
		client, err := netip.ParseAddr(strings.TrimSpace(hop))
		if !isProxy || err != nil {
			break
		}
		address = plain(client)
	}
	return address
}
