package layout

import (
	"bytes"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"errors"
	"html/template"
	"io/fs"
	"path"
	"regexp"
	"strings"

	"clearai/render/internal/view"
	"clearai/templates"
	"clearai/templates/labels"
)

// WriteAssets writes the styles, the script and the images that pages load.
func WriteAssets(v *view.View, out view.Output) error {
	err := errors.Join(
		bundle(out, "assets/site.css", nil, "base.css", "frame.css", "status.css", "parts.css", "pages.css", "review.css", "charts.css", "matrix.css", "transcript.css", "print.css"),
		bundle(out, "assets/site.js", scriptLabels(v), "page.js", "tables.js", "search.js", "graphs.js", "transcript.js"),
		bundle(out, "assets/icon.svg", nil, "icon.svg"),
	)
	if len(v.Stylesheet) > 0 {
		err = errors.Join(err, out.Write("assets/custom.css", v.Stylesheet))
	}
	if len(v.Logo) > 0 {
		err = errors.Join(err, out.Write(logo(v), v.Logo))
	}
	return err
}

func logo(v *view.View) string {
	if len(v.Logo) == 0 {
		return "assets/icon.svg"
	}
	return "assets/logo" + v.LogoExt
}

// scriptLabels declares the labels script.<name> for the script, as LABELS.
func scriptLabels(v *view.View) []byte {
	encoded, _ := json.Marshal(labels.Lang(v.Lang).Group("script.")) // A map of strings always encodes.
	return []byte("\"use strict\";\nconst LABELS = " + string(encoded) + ";\n")
}

// bundle appends built-in files to all, so that a page makes one request for them.
// Comments and spacing are left out.
func bundle(out view.Output, address string, all []byte, names ...string) error {
	remarks := regexp.MustCompile(`(?m)^ *//.*\n|(?s:/\*.*?\*/\n?)|^ +`)
	for _, name := range names {
		data, err := fs.ReadFile(templates.FS, "assets/"+name)
		if err != nil {
			return err
		}
		text := remarks.ReplaceAllString(string(data), "")
		if path.Ext(name) == ".css" {
			text = strings.NewReplacer(" { ", "{", "; }", "}", "; ", ";", ": ", ":").Replace(text)
		}
		all = append(all, text...)
	}
	return out.Write(address, all)
}

// Style is the styles of a page that stands alone, and the hash by which its policy allows them.
type Style struct {
	CSS  template.CSS
	Hash string
}

// StyleOf joins built-in files into one Style.
func StyleOf(names ...string) (Style, error) {
	var css []byte
	for _, name := range names {
		data, err := fs.ReadFile(templates.FS, name)
		if err != nil {
			return Style{}, err
		}
		css = append(css, bytes.ReplaceAll(data, []byte("\r"), nil)...) // a browser hashes the text with its line ends unified
	}
	sum := sha256.Sum256(css)
	return Style{template.CSS(css), base64.StdEncoding.EncodeToString(sum[:])}, nil //nolint:gosec // our own files
}
