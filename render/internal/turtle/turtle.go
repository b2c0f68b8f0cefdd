// Package turtle exports the ontology and the lasting claims as RDF in Turtle:
// terms in OWL and RDFS, and where each claim comes from in PROV-O.
//
// A plain triple says that something is so, with no room for a standing or a
// scope. So every assertion is written as an rdf:Statement that has both, and
// as a plain triple too only where neither would be lost.
package turtle

import (
	"cmp"
	"math"
	"strconv"
	"strings"

	"clearai/fold/ledger"
	"clearai/render/internal/factsheet"
	"clearai/render/internal/view"
)

// File is the address of the export.
const File = "graphs/ontology.ttl"

// prologue names the vocabularies, and defines the few words that they lack.
const prologue = `@prefix : <urn:clearai:key:> .
@prefix clearai: <urn:clearai:vocabulary:> .
@prefix dcterms: <http://purl.org/dc/terms/> .
@prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix prov: <http://www.w3.org/ns/prov#> .
@prefix rdf: <http://www.w3.org/1999/02/22-rdf-syntax-ns#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
@prefix xsd: <http://www.w3.org/2001/XMLSchema#> .

<urn:clearai:ontology> a owl:Ontology .

clearai:Claim a owl:Class ; rdfs:subClassOf prov:Entity .
clearai:Fact a owl:Class ; rdfs:subClassOf clearai:Claim .
clearai:Hypothesis a owl:Class ; rdfs:subClassOf clearai:Claim .
clearai:ResearchClaim a owl:Class ; rdfs:subClassOf clearai:Claim .
clearai:Evidence a owl:Class ; rdfs:subClassOf prov:Entity .
clearai:standing a owl:AnnotationProperty ; rdfs:comment "supported, unverified, stale, contested, refuted or withdrawn" .
clearai:scope a owl:AnnotationProperty ; rdfs:comment "The conditions under which a claim is made." .
clearai:qualifiers a owl:AnnotationProperty ; rdfs:comment "What narrows one statement." .
clearai:refutedIf a owl:AnnotationProperty ; rdfs:comment "What would refute a claim." .
clearai:level a owl:AnnotationProperty ; rdfs:comment "The level of the evidence, L0 to L4." .
clearai:verdict a owl:AnnotationProperty ; rdfs:comment "support, refute or inconclusive" .
clearai:unit a owl:AnnotationProperty ; rdfs:comment "The unit of a predicate's numbers." .
clearai:mentions a owl:AnnotationProperty ; rdfs:comment "Inferred: the claim's text holds a name of the term." .
clearai:conflictsWith a owl:AnnotationProperty ; rdfs:comment "The two claims are sides of an open conflict." .
`

var claimClasses = map[string]string{
	ledger.ClaimFact: "clearai:Fact", ledger.ClaimHypothesis: "clearai:Hypothesis", ledger.ClaimResearch: "clearai:ResearchClaim",
}

// Write writes the export.
func Write(v *view.View, out view.Output) error {
	e := &export{View: v, graph: newGraph(), doubted: map[triple]bool{}, contested: map[triple]bool{}}
	var claims []*ledger.Claim
	for i := range v.Claims {
		if c := &v.Claims[i]; factsheet.IsLasting(c) && c.PromotedTo == "" {
			claims = append(claims, c)
		}
	}
	e.findDoubts(claims)
	e.vocabulary()
	for _, c := range claims {
		e.claim(c)
	}
	e.entities()
	e.ties()
	e.conflicts()
	return out.Write(File, e.turtle(prologue))
}

type export struct {
	*view.View
	*graph
	// doubted holds what a claim asserts that does not simply hold, and contested
	// the subjects and predicates, with no object, of the open conflicts.
	doubted, contested map[triple]bool
}

func (e *export) findDoubts(claims []*ledger.Claim) {
	for _, c := range claims {
		for _, a := range c.Assertions {
			if c.Standing != ledger.Unverified && (c.Standing != ledger.Supported || c.Scope != "") {
				e.doubted[e.tripleOf(a)] = true
			}
		}
	}
	for i := range e.Conflicts {
		if c := &e.Conflicts[i]; e.IsOpen(c) {
			e.contested[triple{subject: resource(c.Subject), predicate: resource(c.Predicate)}] = true
		}
	}
}

func (e *export) term(t *ledger.Term, class string) string {
	s := resource(t.Key)
	e.add(s, "a", class)
	e.add(s, "rdfs:label", literal(cmp.Or(t.Label, t.ID)))
	e.add(s, "dcterms:identifier", literal(t.ID))
	e.add(s, "rdfs:comment", literal(t.Gloss))
	for _, alias := range t.Aliases {
		e.add(s, "skos:altLabel", literal(alias))
	}
	if t.Status == "deprecated" {
		e.add(s, "owl:deprecated", "true")
	}
	e.add(s, "dcterms:source", place(t.At))
	return s
}

func (e *export) vocabulary() {
	for i := range e.Ontology.Concepts {
		c := &e.Ontology.Concepts[i]
		e.add(e.term(&c.Term, "owl:Class"), "rdfs:subClassOf", resource(c.Parent))
	}
	for i := range e.Ontology.Predicates {
		p := &e.Ontology.Predicates[i]
		class := "owl:ObjectProperty"
		if p.Form != "" {
			class = "owl:DatatypeProperty"
		}
		s := e.term(&p.Term, class)
		if p.Functional {
			e.add(s, "a", "owl:FunctionalProperty")
		}
		e.add(s, "rdfs:domain", resource(p.Domain))
		e.add(s, "rdfs:range", resource(p.Range))
		e.add(s, "clearai:unit", literal(p.Unit))
	}
}

func (e *export) entities() {
	for i := range e.Ontology.Entities {
		entity := &e.Ontology.Entities[i]
		s := e.term(&entity.Term, "owl:NamedIndividual")
		e.add(s, "a", resource(entity.Type))
		e.add(s, "dcterms:isPartOf", resource(entity.PartOf))
		for n, a := range entity.Assertions {
			statement := e.statement(entity.Key, n, a, ledger.Unverified)
			e.add(statement, "dcterms:source", literal(a.Source))
			if !e.doubted[e.tripleOf(a)] {
				e.assert(a)
			}
		}
	}
}

func (e *export) claim(c *ledger.Claim) {
	s := resource(c.Key)
	e.add(s, "a", claimClasses[c.Kind])
	e.add(s, "rdfs:label", literal(c.Text))
	e.add(s, "dcterms:identifier", literal(c.ID))
	e.add(s, "clearai:standing", literal(string(c.Standing)))
	e.add(s, "clearai:scope", literal(c.Scope))
	e.add(s, "clearai:refutedIf", literal(c.RefutedIf))
	e.add(s, "clearai:level", literal(c.Level))
	e.add(s, "rdfs:comment", literal(c.Reason))
	e.provenance(s, c.At)
	e.add(s, "prov:wasGeneratedBy", e.task(e.TaskOf[c.Task]))
	for _, evidence := range e.EvidenceFor(c) {
		// What speaks against a claim bears on it, but the claim is not derived from it.
		relation := "prov:wasInfluencedBy"
		if evidence.Verdict == ledger.Support {
			relation = "prov:wasDerivedFrom"
		}
		e.add(s, relation, e.evidence(evidence))
	}
	for n, a := range c.Assertions {
		statement := e.statement(c.Key, n, a, c.Standing)
		e.add(statement, "clearai:scope", literal(c.Scope))
		e.add(statement, "prov:wasDerivedFrom", s)
		if c.Kind == ledger.ClaimFact && c.Standing == ledger.Supported && c.Scope == "" {
			e.assert(a)
		}
	}
}

// statement describes an assertion without asserting it.
func (e *export) statement(owner string, n int, a ledger.Assertion, standing ledger.Standing) string {
	s := resource(owner + "-statement-" + strconv.Itoa(n+1))
	t := e.tripleOf(a)
	e.add(s, "a", "rdf:Statement")
	e.add(s, "rdfs:label", literal(a.Text))
	e.add(s, "rdf:subject", t.subject)
	e.add(s, "rdf:predicate", t.predicate)
	e.add(s, "rdf:object", t.object)
	e.add(s, "clearai:standing", literal(string(standing)))
	e.add(s, "clearai:qualifiers", literal(a.Qualifiers))
	return s
}

// assert adds an assertion as a plain triple, unless it is qualified or contested.
func (e *export) assert(a ledger.Assertion) {
	t := e.tripleOf(a)
	if a.Qualifiers == "" && !e.contested[triple{subject: t.subject, predicate: t.predicate}] {
		e.add(t.subject, t.predicate, t.object)
	}
}

// tripleOf writes a quantity in its predicate's own unit as a number, and any
// other value as text.
func (e *export) tripleOf(a ledger.Assertion) triple {
	t := triple{resource(a.Subject), resource(a.Predicate), cmp.Or(resource(a.Object), literal(a.Value))}
	if p := e.PredicateOf[a.Predicate]; p != nil && p.Form == "quantity" {
		digits := strings.TrimSuffix(a.Value, " "+p.Unit)
		n, err := strconv.ParseFloat(digits, 64)
		if err == nil && !math.IsInf(n, 0) && !math.IsNaN(n) {
			t.object = literal(strconv.FormatFloat(n, 'f', -1, 64)) + "^^xsd:decimal"
		}
	}
	return t
}

func (e *export) evidence(evidence *ledger.Evidence) string {
	s := resource(evidence.Key)
	e.add(s, "a", "clearai:Evidence")
	e.add(s, "rdfs:label", literal(evidence.Title))
	e.add(s, "rdfs:comment", literal(evidence.Basis))
	e.add(s, "clearai:verdict", literal(evidence.Verdict))
	e.add(s, "clearai:level", literal(evidence.Level))
	e.add(s, "dcterms:source", literal(evidence.URL))
	e.provenance(s, evidence.At)
	return s
}

func (e *export) task(t *ledger.Task) string {
	if t == nil {
		return ""
	}
	s := resource(t.Key)
	e.add(s, "a", "prov:Activity")
	e.add(s, "rdfs:label", literal(t.Title))
	e.add(s, "prov:startedAtTime", dateTime(t.At.Time))
	e.add(s, "prov:endedAtTime", dateTime(t.End))
	e.add(s, "prov:wasAssociatedWith", e.agent(t.At))
	return s
}

// provenance says when, where and by which agent's session something was recorded.
func (e *export) provenance(subject string, at ledger.Ref) {
	e.add(subject, "prov:generatedAtTime", dateTime(at.Time))
	e.add(subject, "prov:wasAttributedTo", e.agent(at))
	e.add(subject, "dcterms:source", place(at))
}

func (e *export) agent(at ledger.Ref) string {
	session := e.SessionAt(at)
	if session == nil {
		return ""
	}
	s := resource(session.Key)
	e.add(s, "a", "prov:SoftwareAgent")
	e.add(s, "rdfs:label", literal(e.Enumerate(append([]string{e.T("agent." + session.Agent)}, session.Models...)...)))
	e.add(s, "dcterms:identifier", literal(session.ID))
	return s
}

func (e *export) ties() {
	for _, t := range factsheet.Of(e.View).Terms {
		for _, tie := range t.Ties {
			relation := "dcterms:subject"
			if tie.Inferred {
				relation = "clearai:mentions"
			}
			if e.ClaimOf[tie.Key] != nil {
				e.add(resource(tie.Key), relation, resource(t.Key))
			}
		}
	}
}

// conflicts sets each claim of an open conflict against one of the next side.
func (e *export) conflicts() {
	for i := range e.Conflicts {
		c := &e.Conflicts[i]
		if !e.IsOpen(c) {
			continue
		}
		for n, side := range c.Sides {
			next := c.Sides[(n+1)%len(c.Sides)]
			for _, key := range side.Claims {
				if len(next.Claims) > 0 && next.Claims[0] != key {
					e.add(resource(key), "clearai:conflictsWith", resource(next.Claims[0]))
				}
			}
		}
	}
}
