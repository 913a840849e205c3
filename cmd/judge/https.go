package main

import (
	"cmp"
	"context"
	"log/slog"
	"net"
	"net/url"
	"path/filepath"
	"strconv"

	"judge/internal/base/certificate"
	"judge/internal/base/message"
	"judge/web"
)

// acmeDirName is the folder, in the data folder, of the ACME account's key and the certificates.
const acmeDirName = "acme"

// httpsFlags let the server speak HTTPS with no proxy.
type httpsFlags struct {
	TLSCert       string `name:"tls-cert" placeholder:"FILE" help:"Speak HTTPS with this certificate, followed by its issuers', in PEM. A renewed file needs no restart." group:"HTTPS"`
	TLSKey        string `name:"tls-key" placeholder:"FILE" help:"That certificate's key." group:"HTTPS"`
	ACME          bool   `name:"acme" help:"Speak HTTPS with a certificate for the host of --public-url, which the judge gets and renews by ACME." group:"HTTPS"`
	ACMEAgree     bool   `name:"acme-agree-terms" help:"Agree to the certificate authority's terms of service." group:"HTTPS"`
	ACMEEmail     string `name:"acme-email" placeholder:"ADDRESS" help:"Where the authority may write to you." group:"HTTPS"`
	ACMEDirectory string `name:"acme-directory" placeholder:"URL" help:"The authority's directory (default: Let's Encrypt's)." group:"HTTPS"`
	ACMERoots     string `name:"acme-ca" placeholder:"FILE" help:"The certificate to trust for that directory, in place of the system's." group:"HTTPS"`
	ACMEKeyID     string `name:"acme-eab-id" placeholder:"ID" help:"The key id of an external account binding, if the authority requires one." group:"HTTPS"`
	ACMEKey       string `name:"acme-eab-key" placeholder:"KEY" help:"That binding's HMAC key; best given in the environment." group:"HTTPS"`
	RedirectAddr  string `name:"redirect-addr" placeholder:"ADDR" help:"Also listen for plain HTTP here, such as :80, to redirect it and answer ACME challenges." group:"HTTPS"`
}

// certificateSource is nil if the server speaks plain HTTP. It refuses a flag that would be ignored, since the operator
// may be relying on it for safety.
func (f httpsFlags) certificateSource(public *url.URL, dataDir string) (certificate.Source, error) {
	files := f.TLSCert+f.TLSKey != ""
	switch {
	case files && f.ACME:
		return nil, message.New("https.two-sources")
	case files && (f.TLSCert == "" || f.TLSKey == ""):
		return nil, message.New("https.half-a-pair")
	case !f.ACME && (f.ACMEAgree || f.ACMEEmail+f.ACMEDirectory+f.ACMERoots+f.ACMEKeyID+f.ACMEKey != ""), !f.ACME && !files && f.RedirectAddr != "":
		return nil, message.New("https.idle-flags")
	case !files && !f.ACME:
		return nil, nil
	case public != nil && public.Scheme != "https":
		return nil, message.New("https.plain-public-url")
	case files:
		return certificate.OpenFiles(f.TLSCert, f.TLSKey)
	}
	directory := cmp.Or(f.ACMEDirectory, certificate.LetsEncrypt)
	if !f.ACMEAgree {
		return nil, message.New("acme.terms", "Directory", directory)
	}
	return certificate.NewACME(certificate.ACMEConfig{
		Host: hostOf(public), Directory: directory, RootsFile: f.ACMERoots, Email: f.ACMEEmail,
		BindingID: f.ACMEKeyID, BindingKey: f.ACMEKey, CacheDir: filepath.Join(dataDir, acmeDirName),
	})
}

func hostOf(public *url.URL) string {
	if public == nil {
		return ""
	}
	return public.Hostname()
}

// expectsHTTPS reports whether browsers will speak HTTPS to a port. On any other, a proxy is likely to stand between.
func expectsHTTPS(public *url.URL, port int) bool {
	return port == 443 || public != nil && public.Scheme == "https" && public.Port() == strconv.Itoa(port)
}

// startHTTPS starts what goes on beside a server that speaks HTTPS on a port, until ctx ends. Nothing waits for either
// part: they hold none of the judge's data, and an authority that hangs must not hold up a stop.
func (f httpsFlags) startHTTPS(ctx context.Context, config web.Config, port int) error {
	if config.Certificate == nil {
		if expectsHTTPS(config.PublicURL, port) {
			slog.Warn(message.New("setting.no-certificate", "Number", port).Error())
		}
		return nil
	}
	if f.RedirectAddr != "" {
		listener, err := net.Listen("tcp", f.RedirectAddr)
		if err != nil {
			return cannotListen("https.cannot-listen", "--redirect-addr", f.RedirectAddr, err)
		}
		handler := config.Certificate.HTTPHandler(web.RedirectToHTTPS(config.PublicURL, strconv.Itoa(port)))
		go func() {
			if err := web.ServePlain(ctx, listener, handler); err != nil {
				slog.Error("plain HTTP is no longer redirected", "cause", err)
			}
		}()
	}
	go certificate.Watch(ctx, config.Certificate, hostOf(config.PublicURL), slog.Default())
	return nil
}
