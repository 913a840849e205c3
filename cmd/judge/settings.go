package main

// What the commands say about their settings: those that are misspelt, and where the service has its own.

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
	"github.com/alecthomas/kong"

	"judge/internal/base/message"
)

const (
	variablePrefix = "JUDGE_"
	// serviceSettings is the Debian package's.
	serviceSettings = "/etc/default/judge"
)

// otherVariables stand for no flag. The judge's own processes and its tests use them.
var otherVariables = regexp.MustCompile(`^JUDGE_(AS_SERVICE|BOUNDED_TASK|FILL|SANDBOX_.*|SCREENSHOTS|SOAK|TEST_.*|TOOLCHAINS)$`)

// variablesOf lists those of a command's flags, and of the commands beneath it.
func variablesOf(command *kong.Node) (names []string) {
	for _, flag := range command.Flags {
		names = append(names, flag.Envs...)
	}
	for _, child := range command.Children {
		names = append(names, variablesOf(child)...)
	}
	return names
}

// misspeltSettings has a warning for each JUDGE_ variable that no command reads. It never shows a value, which may be a secret.
func misspeltSettings(command *kong.Context, environment []string) (warnings []message.Message) {
	known, own := variablesOf(command.Model.Node), variablesOf(command.Selected())
	for _, variable := range environment {
		name, _, _ := strings.Cut(variable, "=")
		upper := strings.ToUpper(name)
		if !strings.HasPrefix(upper, variablePrefix) || slices.Contains(known, name) || otherVariables.MatchString(name) {
			continue
		}
		distance := func(other string) int { return levenshtein.ComputeDistance(upper, other) }
		nearest := slices.MinFunc(own, func(a, b string) int { return cmp.Compare(distance(a), distance(b)) })
		if distance(nearest) <= max(2, (len(name)-len(variablePrefix))/3) {
			warnings = append(warnings, message.New("setting.misspelt", "Name", name, "Value", nearest))
		} else {
			warnings = append(warnings, message.New("setting.unknown", "Name", name))
		}
	}
	return warnings
}

var flagInText = regexp.MustCompile(`\B--[a-z][a-z-]*[a-z]`)

// settingsHint is a line that gives the variables for the flags that a text names. It is empty if there are none.
func settingsHint(text string) string {
	variables := map[string]bool{}
	for _, flag := range flagInText.FindAllString(text, -1) {
		if flag != "--help" {
			variables[flag+" = "+variablePrefix+strings.ToUpper(strings.ReplaceAll(flag[2:], "-", "_"))] = true
		}
	}
	if len(variables) == 0 {
		return ""
	}
	return message.New("service.settings", "Path", serviceSettings, "Value", strings.Join(slices.Sorted(maps.Keys(variables)), ", ")).Error() + "\n"
}

// forOperator ends a text of the server's with a settingsHint if this is the packaged service, which is given no flags.
func forOperator(text string) string {
	if !isPackagedService() {
		return text
	}
	return text + settingsHint(text)
}
