package authoring

import (
	"path"
	"slices"
	"strings"

	"judge/internal/base/message"
	"judge/internal/base/textfile"
	"judge/internal/format/bundle"
	"judge/internal/value/problem"
)

// Zips may unpack to freeUnpackedBytes whatever their size, and beyond that to maxInflation times their size.
// So the work on an upload is in proportion to what was sent.
const (
	freeUnpackedBytes = 128 << 20
	maxInflation      = 200
)

// maxTestNameBytes bounds the paths that are compared to pair the files of an upload.
const maxTestNameBytes = 1 << 20

// unpack pairs inputs with answers: first among the files of all the zips together, and then among the loose files. It
// reads no file's content.
func unpack(uploads []bundle.Upload, encoding textfile.Encoding) (tests []bundle.Test, ignored []string, err error) {
	var zips []bundle.Upload
	var loose []bundle.File
	for _, upload := range uploads {
		if bundle.IsZip(upload.Content) {
			zips = append(zips, upload)
		} else {
			loose = append(loose, upload.File())
		}
	}
	zipped, clutter, err := unzipAll(zips, encoding)
	if err != nil {
		return nil, nil, err
	}
	bundle.Sort(loose)
	tests, ignored = bundle.Pair(zipped, false)
	looseTests, looseIgnored := bundle.Pair(loose, true)
	tests, ignored = append(tests, looseTests...), slices.Concat(ignored, looseIgnored, clutter)
	switch {
	case len(uploads) == 0:
		return nil, nil, message.New("tests.nothing-given")
	case len(tests) == 0:
		return nil, nil, message.New("pairing.none-found")
	case len(tests) > problem.MaxTests:
		return nil, nil, message.New("tests.too-many", "Limit", problem.MaxTests)
	}
	return tests, ignored, checkUnpackedSize(tests, uploads)
}

// unzipAll treats each of several zips as a folder of its name, so that inputs.zip pairs with outputs.zip.
func unzipAll(zips []bundle.Upload, encoding textfile.Encoding) (all []bundle.File, clutter []string, err error) {
	nameBytes := 0
	for _, upload := range zips {
		files, ignored, err := bundle.Unzip(upload.Content, upload.Size, encoding)
		if err != nil {
			return nil, nil, err
		}
		folder := path.Base(bundle.CleanName(upload.Name))
		for _, file := range files {
			if len(zips) > 1 {
				file.Path = strings.TrimSuffix(folder, path.Ext(folder)) + "/" + file.Path
			}
			if all, nameBytes = append(all, file), nameBytes+len(file.Path); nameBytes > maxTestNameBytes {
				return nil, nil, message.New("zip.long-names", "LimitMiB", maxTestNameBytes>>20)
			}
		}
		if clutter = append(clutter, ignored...); len(all)+len(clutter) > bundle.MaxEntries {
			return nil, nil, message.New("zip.too-many", "Limit", bundle.MaxEntries)
		}
	}
	return all, clutter, nil
}

func filesOf(tests []bundle.Test) (files []bundle.File) {
	for _, test := range tests {
		if test.Input != nil {
			files = append(files, *test.Input)
		}
		files = append(files, test.Answers...)
	}
	return files
}

func checkUnpackedSize(tests []bundle.Test, uploads []bundle.Upload) error {
	var sent, unpacked int64
	for _, upload := range uploads {
		sent += upload.Size
	}
	for _, file := range filesOf(tests) {
		unpacked += file.Size
	}
	switch {
	case unpacked > bundle.MaxUnpackedBytes:
		return message.New("zip.too-large", "LimitGiB", bundle.MaxUnpackedBytes>>30)
	case unpacked > max(freeUnpackedBytes, maxInflation*sent):
		return message.New("zip.inflates", "SizeMiB", unpacked>>20, "Times", maxInflation, "LimitMiB", freeUnpackedBytes>>20)
	}
	return nil
}
