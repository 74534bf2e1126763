package advice

import "testing"

func TestNoRemedyNamesAChildOfAReservableQueue(t *testing.T) {
	found := &clue{queue: "root.a.reservation_0007", branch: "root.a.a-default", rival: "root.a.b-default"}
	for pattern, want := range map[string]string{"<queue> weight": "root.a weight", "<branch> weight": "", "<rival> weight": "root.a.b-default weight"} {
		if got := settingFor(pattern, found); got != want {
			t.Errorf("%s becomes %q; want %q", pattern, got, want)
		}
	}
}
