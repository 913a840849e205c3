package main

import (
	"log/slog"
	"net"
	"os"
	"strconv"
	"strings"

	"judge/web"
)

// welcome is what a server prints once it listens.
func welcome(address *net.TCPAddr, config web.Config, setupSecret string) string {
	port := strconv.Itoa(address.Port)
	origin := originOf(address, config)
	text := "The judge is running at " + origin + "\n"
	if setupSecret != "" {
		text += "\nOpen this one-time link to create the instructor's account:\n\n    " + origin + "/setup/" + setupSecret + "\n"
	}
	switch {
	case !address.IP.IsLoopback():
	case config.Certificate != nil:
		text += "\nOnly this machine can reach it. To open it to a class, start it with --addr :443\n"
	case config.PublicURL == nil:
		text += "\nOnly this machine can reach it. To open it to a class, start it with --addr :" + port +
			"\nand share the join link on the People page. Beyond a trusted network, use HTTPS: see judge serve --help.\n"
	}
	return text
}

func originOf(address *net.TCPAddr, config web.Config) string {
	if public := config.PublicURL; public != nil {
		return public.Scheme + "://" + public.Host
	}
	host, port := address.IP.String(), strconv.Itoa(address.Port)
	if address.IP.IsUnspecified() {
		host = ownAddress()
	}
	if config.Certificate == nil {
		return "http://" + net.JoinHostPort(host, port)
	}
	// With no public URL the certificate is from files, so this does not wait.
	if current, err := config.Certificate.Current(); err == nil && current.VerifyHostname(host) != nil {
		for _, name := range current.DNSNames {
			if !strings.Contains(name, "*") {
				host = name
				break
			}
		}
	}
	return "https://" + strings.TrimSuffix(net.JoinHostPort(host, port), ":443")
}

// ownAddress is the machine's first address that others on its network could use.
func ownAddress() string {
	addresses, _ := net.InterfaceAddrs()
	for _, address := range addresses {
		if network, ok := address.(*net.IPNet); ok && network.IP.To4() != nil && network.IP.IsGlobalUnicast() {
			return network.IP.String()
		}
	}
	return "localhost"
}

// tellSystemd ends the start of a service of Type=notify, so that `systemctl start` fails if the judge does.
func tellSystemd() {
	socket := os.Getenv("NOTIFY_SOCKET")
	if socket == "" {
		return
	}
	connection, err := net.Dial("unixgram", socket)
	if err == nil {
		defer connection.Close()
		_, err = connection.Write([]byte("READY=1"))
	}
	if err != nil {
		slog.Warn("cannot tell systemd that the judge has started", "cause", err)
	}
}
