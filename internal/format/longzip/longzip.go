// Package longzip writes a zip of very many files in little memory.
//
// archive/zip keeps some 250 bytes for each file until it writes the central directory at the end. A Writer therefore
// gives each batch of files to a zip.Writer of its own, keeps the batches' directories compressed, and joins them at the
// end. An archive of one batch is exactly what archive/zip writes.
package longzip

import (
	"archive/zip"
	"bytes"
	"compress/flate"
	"encoding/binary"
	"io"
	"math"
)

const defaultBatchSize = 20_000

// Writer is like a zip.Writer.
type Writer struct {
	out       output
	batch     *zip.Writer
	batchSize uint64
	files     uint64

	// directory has those of the finished batches, as packer has compressed them. directorySize is their size before that.
	directory     bytes.Buffer
	packer        *flate.Writer
	directorySize uint64
}

// output counts what it passes on. While held is not nil, it writes there instead.
type output struct {
	to      io.Writer
	written uint64
	held    *bytes.Buffer
}

func (o *output) Write(p []byte) (int, error) {
	if o.held != nil {
		return o.held.Write(p)
	}
	n, err := o.to.Write(p)
	o.written += uint64(n)
	return n, err
}

// NewWriter starts an archive.
func NewWriter(to io.Writer) *Writer {
	w := &Writer{out: output{to: to}, batchSize: defaultBatchSize}
	w.batch = zip.NewWriter(&w.out)
	return w
}

// CreateHeader adds a file, whose content must be written before the next call.
func (w *Writer) CreateHeader(header *zip.FileHeader) (io.Writer, error) {
	if w.files > 0 && w.files%w.batchSize == 0 {
		if err := w.endBatch(); err != nil {
			return nil, err
		}
		w.batch = zip.NewWriter(&w.out)
		w.batch.SetOffset(int64(w.out.written))
	}
	w.files++
	return w.batch.CreateHeader(header)
}

// The records that end an archive, as sections 4.3.14 to 4.3.16 of the format's APPNOTE have them.
type (
	end64 struct {
		Signature                            uint32
		RestSize                             uint64
		MadeBy, Needs                        uint16
		Disk, DirectoryDisk                  uint32
		FilesOnDisk, Files, Size, StartsFrom uint64
	}
	locator64 struct {
		Signature, Disk uint32
		EndAt           uint64
		Disks           uint32
	}
	end struct {
		Signature                               uint32
		Disk, DirectoryDisk, FilesOnDisk, Files uint16
		Size, StartsFrom                        uint32
		CommentSize                             uint16
	}
	ending struct {
		Long    end64
		Locator locator64
		Short   end
	}
)

// endBatch sends the rest of the batch's last file, keeps its directory, and drops its ending.
func (w *Writer) endBatch() (err error) {
	var held bytes.Buffer
	w.out.held = &held
	if err := w.batch.Close(); err != nil {
		return err
	}
	w.out.held = nil
	start, size, err := findDirectory(held.Bytes())
	if err == nil {
		_, err = w.out.Write(held.Next(int(start - w.out.written)))
	}
	if err == nil && w.packer == nil {
		w.packer, err = flate.NewWriter(&w.directory, flate.BestSpeed)
	}
	if err == nil {
		w.directorySize += size
		_, err = w.packer.Write(held.Next(int(size)))
	}
	return err
}

// findDirectory reads its place from the last bytes of an archive that has no comment.
func findDirectory(tail []byte) (start, size uint64, err error) {
	var e ending
	if _, err = binary.Decode(tail[len(tail)-binary.Size(e.Short):], binary.LittleEndian, &e.Short); e.Short.StartsFrom != math.MaxUint32 {
		return uint64(e.Short.StartsFrom), uint64(e.Short.Size), err
	}
	_, err = binary.Decode(tail[len(tail)-binary.Size(e):], binary.LittleEndian, &e)
	return e.Long.StartsFrom, e.Long.Size, err
}

// Close writes the central directory. It does not close the underlying writer.
func (w *Writer) Close() error {
	if w.files <= w.batchSize {
		return w.batch.Close()
	}
	if err := w.endBatch(); err != nil {
		return err
	}
	if err := w.packer.Close(); err != nil {
		return err
	}
	start := w.out.written
	if _, err := io.Copy(&w.out, flate.NewReader(&w.directory)); err != nil {
		return err
	}
	const zip64Version, restOfEnd64 = 45, 44
	return binary.Write(&w.out, binary.LittleEndian, ending{
		end64{Signature: 0x06064b50, RestSize: restOfEnd64, MadeBy: zip64Version, Needs: zip64Version, FilesOnDisk: w.files, Files: w.files, Size: w.directorySize, StartsFrom: start},
		locator64{Signature: 0x07064b50, EndAt: w.out.written, Disks: 1},
		end{Signature: 0x06054b50, FilesOnDisk: math.MaxUint16, Files: math.MaxUint16, Size: math.MaxUint32, StartsFrom: math.MaxUint32},
	})
}
