package ingest

const sqliteMagic = "SQLite format 3\x00"

func (w *walk) database(s *Source, c candidate, _ opener, _ []byte) []*Source {
	if !c.direct {
		return nil
	}
	return faulty(s, "SQLite databases are not read yet")
}
