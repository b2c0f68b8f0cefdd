package governor

import (
	"bytes"
	"cmp"
	"slices"
	"strconv"
	"strings"

	"clearai/fold/internal/producer"
	"clearai/fold/ledger"
	"clearai/ingest/event"
)

// audit is what the seals of a contract's entries add up to.
type audit struct {
	receipts, links, replays int
	mismatches, unknown      int
	// questioned says that a fault touches the terms or their verdict, and not
	// only the business outcome.
	questioned bool
}

// audit weighs the seals and reports each fault.
func (c *contract) audit() *audit {
	a := &audit{}
	for _, e := range c.entries {
		for _, seal := range e.Seals {
			if seal.Name == sealProposal {
				if e != c.terms {
					continue
				}
				seal = c.proposalSeal()
			}
			if f := c.weigh(a, e, seal); f.Rule != "" {
				c.report(a, e, seal, f)
			}
		}
	}
	return a
}

// proposalSeal returns the seal of the approved proposal. It cannot be judged
// where the outcome contract, which it may cover, could be missing from the log.
func (c *contract) proposalSeal() event.Seal {
	seal := c.terms.seal(sealProposal)
	for _, e := range c.entries {
		if later := e.seal(sealProposal); e != c.terms && later.Name != "" {
			return later
		}
	}
	line := c.terms.Pos.Line
	cut := c.log.LastLine == line || slices.ContainsFunc(c.log.Problems, func(p producer.Problem) bool { return p.Line == line+1 })
	if seal.Want != seal.Got && c.terms.Version >= 5 && cut {
		seal.Got = linkUnknown
	}
	return seal
}

// weigh counts a seal, and returns the finding that it calls for, if any.
func (c *contract) weigh(a *audit, e *entry, seal event.Seal) (f ledger.Finding) {
	kind, field, _ := strings.Cut(seal.Name, ":")
	switch {
	case seal.Got == linkUnknown:
		a.unknown++
	case kind+":" == sealReceipt:
		a.receipts++
		if seal.Want != seal.Got {
			f.Rule = producer.ReceiptMismatch.Name
			f.Message = c.b.Say("In {0}, {1} does not match its {2}: the log states {3}, and the content gives {4}",
				c.name(), e.name(c.b.Lang), field, short(seal.Want), short(seal.Got))
		}
	case kind+":" == sealLink:
		a.links++
		if seal.Got != linkHolds {
			f.Rule = producer.ReceiptMismatch.Name
			f.Message = c.b.Say("In {0}, the {1} of {2} names no earlier record that bears it out", c.name(), field, e.name(c.b.Lang))
		}
	case kind+":" == sealReplay:
		a.replays++
		if i, err := strconv.Atoi(field); err == nil && i >= 0 && i < len(e.Results) && disagrees(seal) {
			f.Rule = replayDisagreement.Name
			f.Message = c.b.Say("In {0}, {1} records the check {2} as {3}, and the tool calls in the log say otherwise",
				c.name(), e.name(c.b.Lang), e.Results[i].ID, c.b.Word(seal.Want))
			if seal.Want != replayPassed {
				f.Severity = ledger.Note
			}
		}
	}
	return f
}

func (c *contract) report(a *audit, e *entry, seal event.Seal, f ledger.Finding) {
	if f.Rule == producer.ReceiptMismatch.Name {
		a.mismatches++
	}
	a.questioned = a.questioned || f.Severity != ledger.Note && !strings.HasPrefix(e.Type, "outcome-")
	if !e.Inherited {
		f.Subject = c.key
		f.At = c.at(e)
		f.Message = f.Message + c.log.CheckedWhen(c.b.Lang) + c.b.Mark(".")
		c.b.Find(c.w, f, c.log.Header.ID, e.Type, e.id(), seal.Name)
	}
}

// disagrees reports whether a repeated check contradicts the recorded result.
func disagrees(replayed event.Seal) bool {
	return (replayed.Want == replayPassed) != (replayed.Got == replayPassed)
}

// short cuts a receipt to what a person compares by eye.
func short(receipt string) string { return producer.Excerpt(receipt, len("sha256:")+13) }

// name is what a message calls the entry.
func (e *entry) name(lang producer.Lang) string {
	switch e.Type {
	case typeAttempt:
		return lang.Say("attempt {0}", e.Attempt)
	case typeContract:
		return lang.Say("the contract event")
	case typeTerminal:
		return lang.Say("the verdict")
	}
	return lang.Say("the {0}", lang.Word(strings.ReplaceAll(e.Type, "-", " ")))
}

// id tells the entry from others of its type.
func (e *entry) id() string {
	if e.Type == typeAttempt {
		return e.ContractID + "#" + strconv.Itoa(e.Attempt)
	}
	return cmp.Or(e.Receipt, e.ContractID)
}

// describeReplay words what repeating one result of an attempt gave.
func (c *contract) describeReplay(attempt *entry, i int) string {
	replayed := attempt.seal(sealReplay + strconv.Itoa(i))
	if replayed.Name == "" {
		return c.b.Say("Not repeatable from the log; this is the governor's word.")
	}
	text := c.b.Say("Repeated from the log, with the same result{0}.", c.log.CheckedWhen(c.b.Lang))
	if disagrees(replayed) {
		text = c.b.Say("Repeated from the log, with the opposite result{0}.", c.log.CheckedWhen(c.b.Lang))
	}
	if fresh := attempt.seal(sealFresh + strconv.Itoa(i)); fresh.Name != "" {
		text += c.b.Mark(" ") + describeFreshness(c.b.Lang, fresh)
	}
	return text
}

func describeFreshness(lang producer.Lang, fresh event.Seal) string {
	switch {
	case fresh.Want == "" && fresh.Got == "":
		return lang.Say("No run since the contract began.")
	case fresh.Want == "":
		return lang.Say("Runs since the contract began: seq {0}.", fresh.Got)
	case fresh.Got == "":
		return lang.Say("No run since seq {0}.", fresh.Want)
	}
	return lang.Say("Runs since seq {0}: seq {1}.", fresh.Want, fresh.Got)
}

// addAudit adds the item that says what was recomputed, and what cannot be.
func (c *contract) addAudit(a *audit) {
	if a.receipts+a.links+a.unknown == 0 {
		return
	}
	item := ledger.Item{
		Kind: "receipt-check", Status: "consistent", At: c.at(cmp.Or(c.terms, c.entries[0])),
		Title: c.b.Say("Consistent: {0} and {1}{2}", c.b.Count(a.receipts, "receipt"), c.b.Count(a.links, "link"), c.log.CheckedWhen(c.b.Lang)),
		Text:  c.b.Say("A receipt is an unsigned hash. A match shows that the record agrees with itself, not who wrote it."),
		Details: producer.Details("receipts-recomputed", strconv.Itoa(a.receipts), "links-checked", strconv.Itoa(a.links),
			"checks-repeated", strconv.Itoa(a.replays), "not-recomputable", strings.Join(c.notRecomputable(), c.b.Mark("; "))),
	}
	switch {
	case a.mismatches+a.unknown+a.links == 0:
		item.Title = c.b.Say("Consistent: {0}{1}", c.b.Count(a.receipts, "receipt"), c.log.CheckedWhen(c.b.Lang))
	case a.mismatches > 0:
		item.Status, item.Open = "mismatch", true
		item.Title = c.b.Say("{0} of {1} receipts and links do not hold{2}", a.mismatches, a.receipts+a.links, c.log.CheckedWhen(c.b.Lang))
	case a.unknown > 0:
		item.Status, item.Open = "incomplete", true
		item.Title = c.b.Say("{0} of the receipts and links could not be checked, because a part of the log is missing", a.unknown)
	}
	c.addItem(item)
}

// notRecomputable names the receipts whose content the log does not hold.
func (c *contract) notRecomputable() []string {
	var names []string
	for _, kind := range []struct{ key, name string }{
		{`"profileReceipt"`, c.b.Say("the profiles")},
		{`"stdout"`, c.b.Say("the output of runs")},
		{`"inputReceipt"`, c.b.Say("the drafting model's input")},
		{`"feedback"`, c.b.Say("a reviewer's feedback")},
	} {
		if slices.ContainsFunc(c.entries, func(e *entry) bool { return bytes.Contains(e.Data, []byte(kind.key)) }) {
			names = append(names, kind.name)
		}
	}
	if slices.ContainsFunc(c.entries, func(e *entry) bool { return e.Decision != "" && (e.Decision != "approved" || c.terms == nil) }) {
		names = append(names, c.b.Say("a proposal that opened no contract"))
	}
	if c.terms != nil && c.terms.Version == 1 {
		names = append(names, c.b.Say("the contract itself, which has no receipt in version 1"))
	}
	return names
}
