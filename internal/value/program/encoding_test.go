package program

import (
	"testing"

	"judge/internal/base/textfile"
)

func TestASourceIsReadInTheEncodingThatItDeclares(t *testing.T) {
	const notUnicode = "print('\xB0\xA1')\n"
	for name, c := range map[string]struct {
		text string
		want textfile.Encoding
	}{
		"on the first line":      {"# -*- coding: shift_jis -*-\n" + notUnicode, "Shift_JIS"},
		"on the second line":     {"#!/usr/bin/python3\r\n# coding=euc-kr\r\n" + notUnicode, textfile.CP949},
		"too late":               {"\n\n# coding: cp949\n" + notUnicode, "GBK"},
		"outside a comment":      {"coding=cp949\n" + notUnicode, "GBK"},
		"UTF-8, which it is not": {"# coding: utf-8\n" + notUnicode, "GBK"},
		"an unknown one":         {"# coding: homework\n" + notUnicode, "GBK"},
		"but saved as UTF-8":     {"# coding: cp949\nprint('가')\n", ""},
	} {
		if got := SingleFile("a.py", "", []byte(c.text)).WithEncoding("GBK").Encoding; got != c.want {
			t.Errorf("%s: it is read as %q, want %q", name, got, c.want)
		}
	}
}
