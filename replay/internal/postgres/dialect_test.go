package postgres

import "testing"

func TestBytesBefore(t *testing.T) {
	if across := *bytesBefore("1/20") - *bytesBefore("0/FEFFFFE0"); across != 0x40 {
		t.Errorf("%d bytes across the end of a log", across)
	}
	if bytesBefore("") != nil {
		t.Error("no place is taken for one")
	}
}

func TestIsChangedWithoutBuiltInValues(t *testing.T) {
	for _, c := range []struct {
		row
		want bool
	}{
		{row{"name": "fsync", "setting": "on", "source": "command line", "boot_val": "on"}, false},
		{row{"name": "fsync", "setting": "on", "source": "command line"}, true},
		{row{"name": "fsync", "setting": "on", "source": "default"}, false},
		{row{"name": "data_checksums", "setting": "on", "source": "override", "boot_val": "off"}, true},
	} {
		if isChanged(c.row) != c.want {
			t.Errorf("%v", c.row)
		}
	}
}
