package web

import (
	"net"
	"net/http"
	"net/url"
	"strings"
)

const policy = "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; " +
	"form-action 'self'; base-uri 'none'; frame-ancestors 'none'"

// guard keeps other sites' pages from reading this one through the user's browser.
func (s *site) guard(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		h := w.Header()
		h.Set("Content-Security-Policy", policy)
		h.Set("X-Content-Type-Options", "nosniff")
		h.Set("Referrer-Policy", "same-origin")
		h.Set("Cross-Origin-Resource-Policy", "same-origin")
		h.Set("Cache-Control", "no-cache")
		switch {
		case !s.answersTo(r.Host):
			http.Error(w, "This server does not answer to that host name. Use its address, or give the name to --listen.", http.StatusForbidden)
		case fromElsewhere(r) && !followsLink(r):
			http.Error(w, "Requests from other sites are refused.", http.StatusForbidden)
		default:
			next.ServeHTTP(w, r)
		}
	})
}

// answersTo refuses names that someone else's DNS could point here.
func (s *site) answersTo(hostPort string) bool {
	name := (&url.URL{Host: hostPort}).Hostname()
	if ip := net.ParseIP(name); ip != nil {
		return ip.IsLoopback() || !isLoopback(s.Host)
	}
	return strings.EqualFold(name, "localhost") || strings.EqualFold(name, s.Host)
}

func isLoopback(host string) bool { return host == "localhost" || net.ParseIP(host).IsLoopback() }

func fromElsewhere(r *http.Request) bool {
	if origin := r.Header.Get("Origin"); origin != "" && origin != "http://"+r.Host && origin != "https://"+r.Host {
		return true
	}
	return strings.HasSuffix(r.Header.Get("Sec-Fetch-Site"), "-site")
}

func followsLink(r *http.Request) bool {
	return r.Method == http.MethodGet && r.Header.Get("Origin") == "" && r.Header.Get("Sec-Fetch-Dest") == "document"
}
