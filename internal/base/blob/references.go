package blob

import "reflect"

// HashesIn lists every Hash within a value, through its fields, pointers, slices and maps. It goes by type, so a field
// that is added to a stored value later cannot be missed. Empty hashes are left out, and a hash may be listed twice.
func HashesIn[T any](value T) []Hash { return appendHashes(nil, reflect.ValueOf(value)) }

func appendHashes(hashes []Hash, v reflect.Value) []Hash {
	switch v.Kind() {
	case reflect.String:
		if v.Type() == reflect.TypeFor[Hash]() && v.Len() > 0 {
			hashes = append(hashes, Hash(v.String()))
		}
	case reflect.Pointer, reflect.Interface:
		hashes = appendHashes(hashes, v.Elem())
	case reflect.Struct:
		for i := range v.NumField() {
			hashes = appendHashes(hashes, v.Field(i))
		}
	case reflect.Slice, reflect.Array:
		for i := range v.Len() {
			hashes = appendHashes(hashes, v.Index(i))
		}
	case reflect.Map:
		for key, element := range v.Seq2() {
			hashes = appendHashes(appendHashes(hashes, key), element)
		}
	}
	return hashes
}
