// Package sitetest holds only tests. They treat the HTML site as its readers
// do: they follow every link, and use it in a browser.
package sitetest
