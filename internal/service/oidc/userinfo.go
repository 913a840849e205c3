package oidc

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"mime"
	"net/http"

	"golang.org/x/oauth2"
)

// userInfo asks for the claims that the ID token left out. The library's own call would fail as a whole on one claim of
// an unusual type, such as an email in a list.
func (p *Provider) userInfo(ctx context.Context, d discovery, subject string, tokens *oauth2.Token) (said claims, err error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, d.UserInfoEndpoint(), nil)
	if err != nil {
		return nil, err
	}
	tokens.SetAuthHeader(request)
	response, err := p.client.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	switch kind, _, _ := mime.ParseMediaType(response.Header.Get("Content-Type")); {
	case err != nil:
	case response.StatusCode != http.StatusOK:
		err = fmt.Errorf("%s: %s", response.Status, body)
	case kind == "application/jwt":
		body, err = d.keys.VerifySignature(ctx, string(body))
	}
	if err == nil {
		err = json.Unmarshal(body, &said)
	}
	if err != nil {
		return nil, err
	}
	var about string
	if json.Unmarshal(said["sub"], &about) != nil || about != subject {
		return nil, errors.New("it is about another subject than the ID token")
	}
	return said, nil
}
