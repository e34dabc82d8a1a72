package agents

import (
	"cmp"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// Programs pass on a provider's failure as prose, so these patterns read it.
var (
	statusInText = regexp.MustCompile(`(?i)(?:status(?:[ _]?code)?|"code"|http(?:/[\d.]+)?|api error|error code)[\\":= ]+([45]\d\d)\b|\b([45]\d\d) (?:unauthorized|forbidden|too many|internal server|bad gateway|service unavailable)`)
	noCredit     = regexp.MustCompile(`(?i)insufficient[_ ](quota|credit|balance|funds)|credit balance is too low`)
	badKey       = regexp.MustCompile(`(?i)(invalid|incorrect|missing)[_ ](x-)?api[_ -]?key|api[_ ]key (is )?(not valid|invalid|missing|expired)|not logged in|please (run /login|log ?in|sign in)|set an auth method|invalid auth method|no auth type|authentication failed|manual authorization is required|(refresh|oauth|access) token.{0,30}(expired|revoked|already used)|missing environment variable|must specify the \w+_API_KEY`)
	unknownModel = regexp.MustCompile(`(?i)model[_ ]?not[_ ]?found|(unknown|invalid|no such) model|\bmodels?\b.{0,80}(not found|does not exist|may not exist)|not a valid model|model is required|provide a model`)
	tooLarge     = regexp.MustCompile(`(?i)request too large|prompt is too long|(exceed|maximum).{0,40}context[_ ](length|size|window)|context[_ ]?(length|size|window).{0,20}exceed`)
	rateLimit    = regexp.MustCompile(`(?i)rate[_ -]?limit|too many requests|resource[_ ]exhausted|(usage|session|weekly|your) limit|quota (exceeded|exhausted|will reset)|exhausted your|exceeded your current quota`)
	outage       = regexp.MustCompile(`(?i)overloaded|service unavailable|internal server error|bad gateway|gateway time|high demand|connection (refused|reset|error|failed)|econnre(fused|set)|enotfound|eai_again|etimedout|fetch failed|(unable to|cannot) connect|error sending request|network is unreachable|database is locked`)
	retryInText  = regexp.MustCompile(`(?i)(?:retry|try again|reset)[- ](?:in|after)[:" ]+((?:[\d.]+(?:ms|[hms]))+|[\d.]+)`)
)

// classify turns a provider's failure into an Error. status is 0 if it is unknown.
func (c *call) classify(status int, message string) *Error {
	if match := statusInText.FindStringSubmatch(message); status == 0 && match != nil {
		status, _ = strconv.Atoi(match[1] + match[2])
	}
	failure := &Error{Kind: Fatal, Message: clip(strings.TrimSpace(message), maxEventBytes)}
	transient := status == http.StatusTooManyRequests || status == http.StatusRequestTimeout || status >= 500
	switch {
	case status == http.StatusPaymentRequired || noCredit.MatchString(message):
		failure.Remedy = "add credit to the provider's account"
	case status == http.StatusUnauthorized || status == http.StatusForbidden || !transient && badKey.MatchString(message):
		failure.Remedy = c.keyRemedy()
	case status == http.StatusRequestEntityTooLarge || tooLarge.MatchString(message):
		// Waiting does not help, though some providers send this as a rate limit or an outage.
		failure.Kind, failure.Remedy = Failed, "shorten the prompt and the files that are shown, or choose a model that takes more"
	case status == http.StatusMethodNotAllowed || status == http.StatusNotImplemented:
		failure.Remedy = "check agent.base_url"
	case status == http.StatusNotFound || unknownModel.MatchString(message):
		failure.Remedy = "check the model's name in agent.model or the node"
		if c.choice.BaseURL != "" {
			failure.Remedy += ", and agent.base_url"
		}
	case transient || rateLimit.MatchString(message) || status == 0 && outage.MatchString(message):
		failure.Kind, failure.RetryAfter = Unavailable, retryAfterInText(message)
	default:
		failure.Kind = Failed
	}
	return failure
}

func (c *call) keyVariable() string { return cmp.Or(c.choice.KeyVariable, c.backend.KeyVariable) }

func (c *call) keyRemedy() string {
	remedy := "put a valid key in " + cmp.Or(c.keyVariable(), "the environment") + " or in Settings"
	if c.backend.login != "" && !c.ownEndpoint() {
		remedy += ", or " + c.backend.login
	}
	return remedy
}

func retryAfterInText(message string) time.Duration {
	match := retryInText.FindStringSubmatch(message)
	if match == nil {
		return 0
	}
	if delay, err := time.ParseDuration(match[1]); err == nil {
		return delay
	}
	return parseRetryAfter(strings.TrimRight(match[1], "."))
}

// parseRetryAfter reads the header of that name: seconds, or a date.
func parseRetryAfter(value string) time.Duration {
	if seconds, err := strconv.ParseFloat(strings.TrimSpace(value), 64); err == nil && seconds > 0 {
		return time.Duration(min(seconds, maxRetryAfter.Seconds()) * float64(time.Second))
	}
	if date, err := http.ParseTime(value); err == nil {
		return max(0, time.Until(date))
	}
	return 0
}
