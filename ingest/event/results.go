package event

// The outcomes of a Test.
const (
	TestPassed  = "passed"
	TestFailed  = "failed"
	TestSkipped = "skipped"
)

// Test is one test of a results file. A failure that belongs to no test, such
// as a package that does not compile, is a failed Test named after its suite.
type Test struct {
	// Name is as the runner wrote it, with a sub-test's parents before a "/".
	Name string `json:"name"`
	// Suite is the Go package, the JUnit class or suite, or the enclosing TAP tests.
	Suite string `json:"suite,omitempty"`
	// File is as the runner wrote it, so it may be absolute. Many name none.
	File    string `json:"file,omitempty"`
	Outcome string `json:"outcome"`
	// Message is what the runner said of a failure.
	Message string `json:"message,omitempty"`
	// Line is the place in the results file.
	Line int `json:"line"`
}

// Machine is what `clearai run` notes of the place where a command ran.
type Machine struct {
	// System is the operating system and the processor's kind, such as linux/amd64.
	System string `json:"system"`
	// Files is a projectinfo.FileStates: the project's files when the command began.
	Files []byte `json:"files,omitempty"`
}
