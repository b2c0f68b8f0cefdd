package layout

import (
	"errors"
	"io/fs"

	"clearai/render/internal/view"
	"clearai/templates"
)

// WriteAssets writes the styles, the script and the images that pages load.
func WriteAssets(v *view.View, out view.Output) error {
	err := errors.Join(
		bundle(out, "assets/site.css", "base.css", "frame.css", "status.css", "parts.css", "pages.css", "charts.css", "transcript.css", "print.css"),
		bundle(out, "assets/site.js", "page.js", "tables.js", "search.js", "graphs.js"),
		bundle(out, "assets/icon.svg", "icon.svg"),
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

// bundle joins built-in files, so that a page makes one request for them.
func bundle(out view.Output, address string, names ...string) error {
	var all []byte
	for _, name := range names {
		data, err := fs.ReadFile(templates.FS, "assets/"+name)
		if err != nil {
			return err
		}
		all = append(all, data...)
	}
	return out.Write(address, all)
}
