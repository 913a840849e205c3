package roster

import (
	"maps"
	"strings"
	"testing"
)

func TestAPlatformsIdsAreKeptAsItWroteThem(t *testing.T) {
	const gradebook = "Student|ID|SIS User ID|SIS Login ID|Section / Doe, Jane|"
	for table, want := range map[string]Identifiers{
		"Student|ID|SIS User ID|SIS Login ID|Integration ID|Section|ID / Doe, Jane|981|0042|J.O'Doe@X.edu|a-1|CS1  and Lab 2|7": {
			CanvasID: "981", CanvasSISUserID: "0042", CanvasSISLoginID: "J.O'Doe@X.edu", CanvasIntegrationID: "a-1", CanvasSection: "CS1  and Lab 2"},
		"LastName|FirstName|ID|SIS Login ID|Section / Doe|Jane|981|jd":                        {CanvasID: "981", CanvasSISLoginID: "jd", CanvasSection: ""},
		"Student Name|Student ID|Student SIS ID|Email|Section Name / Jane|981|0042|j@x.edu|A": {CanvasID: "981", CanvasSISUserID: "0042", CanvasSection: "A"},
		"name|canvas_user_id|user_id|login_id|sections|group_name / Jane|981|0042|jd|A|Red":   {CanvasID: "981", CanvasSISUserID: "0042", CanvasSISLoginID: "jd", CanvasSection: "A"},

		gradebook + `1,981.00|="0042"|'-jd|A`:                   {CanvasID: "1981", CanvasSISUserID: "0042", CanvasSISLoginID: "-jd", CanvasSection: "A"},
		gradebook + "981|12.345.678|#jd|A":                      {CanvasID: "981", CanvasSISUserID: "12.345.678", CanvasSISLoginID: "#jd", CanvasSection: "A"},
		gradebook + "981|2.02612E+11|j***|A":                    {CanvasID: "981", CanvasSection: "A"},
		gradebook + "981|N/A|" + strings.Repeat("가", 256) + "|": {CanvasID: "981", CanvasSection: ""},
		gradebook + "981|N/A|" + strings.Repeat("가", 255) + "|": {CanvasID: "981", CanvasSISLoginID: strings.Repeat("가", 255), CanvasSection: ""},

		"First name|Last name|ID number|Institution|Department|Email address / Jane|Doe||||J@x.edu": {MoodleIDNumber: "", MoodleEmail: "J@x.edu"},
		"First name|Last name|Username|Email address|Groups / Jane|Doe|jd|j@x.edu|Red":              {MoodleUsername: "jd", MoodleEmail: "j@x.edu"},
		"First name|Surname|Email address / Jane|Doe|j@x.edu":                                       {MoodleEmail: "j@x.edu"},
		"이름|성|ID 번호|이메일 주소 / 민지|김|007|k@x.edu":                                                      {MoodleIDNumber: "007", MoodleEmail: "k@x.edu"},
		"이름|성|이메일 주소|그룹 / 민지|김|k@x.edu|1반":                                                          {MoodleEmail: "k@x.edu"},

		"Last Name|First Name|Email Address / Doe|Jane|j@x.edu":                          {},
		"OrgDefinedId|Username|Last Name|First Name|Email / #1|#jd|Doe|Jane|j@x.edu":     {},
		"Last Name|First Name|Username|Student ID|Last Access / Doe|Jane|jd|1|yesterday": {},
		"학번|성명|아이디|이메일|그룹 / 1|김민지|kim|k@x.edu|1":                                         {},
		"ID|Name|Section / 981|Jane|A":                                                   {},
	} {
		rows := rowsOf(table)
		if got := OriginOf(rows[0]).Identifiers(rows[1]); !maps.Equal(got, want) {
			t.Errorf("%s:\n got %v\nwant %v", table, got, want)
		}
	}
}

func TestWhichIdsOfALaterRosterAreNew(t *testing.T) {
	known := Identifiers{CanvasID: "981", CanvasSISUserID: "0042", CanvasSISLoginID: "jd", CanvasIntegrationID: "x", MoodleEmail: "j@x.edu"}
	later := Identifiers{CanvasID: "981", CanvasSISUserID: "42", CanvasSISLoginID: "JD", CanvasIntegrationID: "", CanvasSection: ""}
	if got, want := later.NewTo(known), (Identifiers{CanvasSISLoginID: "JD", CanvasIntegrationID: "", CanvasSection: ""}); !maps.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestANamesKeyIgnoresWhichPartComesFirst(t *testing.T) {
	for names, want := range map[[2]string]bool{
		{"Lee, Ann Marie", "Ann Marie LEE"}: true, {"김민지", "민지 김"}: true, {"김민지", "김지민"}: false, {"Ann Lee", "Ann Kim"}: false,
	} {
		if got := NameKey(names[0]) == NameKey(names[1]); got != want {
			t.Errorf("%q have one key: %v, want %v", names, got, want)
		}
	}
}
