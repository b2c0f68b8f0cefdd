package dsh

import (
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"io"
	"io/fs"
	"path"
	"strings"

	"clearai/ingest/event"
	"clearai/ingest/internal/jsonl"
	"clearai/ingest/plaintext"
)

const maxImage = 32 << 20

// images lists the pictures among a message's blocks.
func (r *reader) images(blocks jsonl.Value) []event.Image {
	var list []event.Image
	for block := range blocks.Items {
		if !block.Get("type").Is("image") {
			continue
		}
		about := block.Get("attachment").Or(block)
		image := event.Image{Name: about.Get("name").Str(), MediaType: about.Get("mediaType").Or(about.Get("mimeType")).Str()}
		if r.in.Want.Images {
			image.Data = r.imageData(about)
		}
		list = append(list, image)
	}
	return list
}

// imageData finds a picture in the home's store or in an export's media
// folder. The log chooses no path: it gives a digest, which the file must have.
func (r *reader) imageData(about jsonl.Value) []byte {
	if data, err := base64.StdEncoding.DecodeString(about.Get("data").Str()); err == nil && len(data) > 0 {
		return data
	}
	digest := strings.TrimPrefix(about.Get("attachmentId").Str(), "sha256:")
	if sum, err := hex.DecodeString(digest); err != nil || len(sum) != sha256.Size || r.in.Dir == nil {
		return nil
	}
	const levels = 4 // from a session's folder up to the home
	for dir, n := path.Dir(r.in.Path), 0; n < levels; dir, n = path.Dir(dir), n+1 {
		names := []string{path.Join(dir, "attachments/v1/objects", digest[:2], digest)}
		// Unpacking an export on Windows changes the colon in the name.
		media, _ := fs.ReadDir(r.in.Dir, path.Join(dir, "media"))
		for _, entry := range media {
			if strings.Contains(entry.Name(), digest) {
				names = append(names, path.Join(dir, "media", entry.Name()))
			}
		}
		for _, name := range names {
			if data := readImage(r.in.Dir, name, digest); data != nil {
				return data
			}
		}
		if dir == "." {
			break
		}
	}
	return nil
}

func readImage(dir fs.FS, name, digest string) []byte {
	if info, err := fs.Stat(dir, name); err != nil || !info.Mode().IsRegular() || info.Size() > maxImage {
		return nil
	}
	file, err := dir.Open(name)
	if err != nil {
		return nil
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, maxImage))
	if err != nil || plaintext.SHA256(data) != digest {
		return nil
	}
	return data
}
