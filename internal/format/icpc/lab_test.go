package icpc_test

import (
	"reflect"
	"testing"

	"judge/internal/app/apptest"
	"judge/internal/base/blob"
	"judge/internal/format/icpc"
)

func TestALabSurvivesExportAndImport(t *testing.T) {
	files := blob.Temporary(t.TempDir())
	first := mustRead(t, files, `-- judge.yaml --
signature: "f(x: int) -> int"
-- data/secret/1.in --
[1]
-- data/secret/1.ans --
1
-- include/default/words.txt --
-- include/python3/lib/__init__.py --
-- include/python3/lib/util.py --
-- starter/cpp/a.h --
-- starter/cpp/z.cpp --
`)
	lab := first.Manifest.Lab
	if lab.Function == nil || len(lab.Included.For("pypy")) != 2 || len(lab.Included.For("java")) != 1 || lab.Starter.For("cpp")[0].Path != "z.cpp" {
		t.Fatalf("the lab is %+v", lab)
	}
	for _, format := range []icpc.Format{icpc.Legacy, icpc.Newest} {
		again := apptest.Must(read(t, files, treeOf(zipOf(t, apptest.Must(pack(files, first, format))))))
		if !reflect.DeepEqual(again.Manifest.Lab, lab) {
			t.Errorf("in %s it comes back as %+v, want %+v", format, again.Manifest.Lab, lab)
		}
	}
}
