package protocol

import "encoding/json"

type canvasPlacement struct {
	Name        string `json:"placement"`
	MessageType string `json:"message_type"`
	Target      string `json:"target_link_uri"`
}

type canvasExtension struct {
	Platform string `json:"platform"`
	Domain   string `json:"domain"`
	Privacy  string `json:"privacy_level"`
	Settings struct {
		Text       string            `json:"text"`
		Placements []canvasPlacement `json:"placements"`
	} `json:"settings"`
}

// CanvasConfiguration is the document from which Canvas fills in a developer key, when it is registered by hand.
func CanvasConfiguration(tool Tool) ([]byte, error) {
	extension := canvasExtension{Platform: "canvas.instructure.com", Domain: tool.Domain(), Privacy: "public"}
	extension.Settings.Text = toolName
	for _, p := range placements {
		extension.Settings.Placements = append(extension.Settings.Placements, canvasPlacement{p.name, p.messageType, tool.Launch})
	}
	return json.MarshalIndent(struct {
		Title       string            `json:"title"`
		Description string            `json:"description"`
		Login       string            `json:"oidc_initiation_url"`
		Target      string            `json:"target_link_uri"`
		Keys        string            `json:"public_jwk_url"`
		Scopes      []string          `json:"scopes"`
		Extensions  []canvasExtension `json:"extensions"`
	}{toolName, "Grades programs, and explains wrong answers.", tool.Login, tool.Launch, tool.Keys, wantedScopes, []canvasExtension{extension}}, "", "  ")
}
