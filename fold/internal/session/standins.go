package session

// The names of the stand-ins that the trimmer puts on an event in place of the text that it cuts.
const (
	StandInIntent  = "intent"  // a prompt's Intent
	StandInAsks    = "asks"    // the message ended with a question
	StandInCommits = "commits" // the hashes that git printed
)
