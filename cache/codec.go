package cache

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"reflect"
	"sync"

	"github.com/fxamacker/cbor/v2"
	"github.com/klauspost/compress/s2"
)

// The options are constant and valid, so making the modes cannot fail.
var (
	cborEncoder = sync.OnceValue(func() cbor.UserBufferEncMode {
		mode, _ := cbor.EncOptions{Time: cbor.TimeRFC3339Nano}.UserBufferEncMode()
		return mode
	})
	cborDecoder = sync.OnceValue(func() cbor.DecMode {
		mode, _ := cbor.DecOptions{
			MaxArrayElements: math.MaxInt32,
			MaxMapPairs:      math.MaxInt32,
			DefaultMapType:   reflect.TypeFor[map[string]any](),
			// A diff holds whatever bytes its files do.
			UTF8: cbor.UTF8DecodeInvalid,
		}.DecMode()
		return mode
	})
)

// encode uses CBOR for fetched records, which are many and must load fast, and
// JSON for personal ones, which a person should be able to read in a backup.
// The first are compressed, since Badger maps its files into the process's memory.
func (k Kind) encode(v any) ([]byte, error) {
	if k == Personal {
		return json.Marshal(v)
	}
	// The encoder's own pooled buffer would stay as large as the largest record, and be copied.
	var plain bytes.Buffer
	err := cborEncoder().MarshalToBuffer(v, &plain)
	return s2.EncodeSnappy(nil, plain.Bytes()), err
}

func (k Kind) decode(data []byte, v any) error {
	if k == Personal {
		return json.Unmarshal(data, v)
	}
	// A record whose type has changed shape is cheaper to fetch than to mend.
	data, err := s2.Decode(nil, data)
	if err == nil {
		err = cborDecoder().Unmarshal(data, v)
	}
	if err != nil {
		return fmt.Errorf("%w: %w", errDamaged, err)
	}
	return nil
}
