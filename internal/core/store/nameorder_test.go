package store

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
)

func sameAccount(a Account) Account { return a }

func TestPeopleAreSortedByFamilyNameWhereItIsKnown(t *testing.T) {
	want := []Account{
		{Name: "9"}, {Name: "10"},
		{FullName: "Zoe Abbott", FamilyName: "Abbott"},
		{FullName: "bo chan"},
		{FullName: "Ana de la Cruz", FamilyName: "de la Cruz"},
		{FullName: "José Díaz", FamilyName: "Díaz"},
		{FullName: "Al Dixon Jr.", FamilyName: "Dixon"},
		{FullName: "Lee, Ann"},
		{FullName: "Leena Lee", FamilyName: "Lee", Name: "a"},
		{FullName: "Leena Lee", FamilyName: "Lee", Name: "b"},
		{FullName: "Lee, Zed", FamilyName: "Lee"},
		{FullName: "Al Leeds", FamilyName: "Leeds"},
		{FullName: "김가영"}, {FullName: "김민지", FamilyName: "김"}, {FullName: "박가은"},
	}
	got := slices.Clone(want)
	slices.Reverse(got)
	SortByName(got, sameAccount)
	for i := range want {
		if got[i] != want[i] {
			t.Errorf("place %d has %q (%s), want %q (%s)", i+1, got[i].FullName, got[i].Name, want[i].FullName, want[i].Name)
		}
	}
}

func BenchmarkSortingThreeThousandPeople(b *testing.B) {
	people := make([]Account, 3000)
	for i := range people {
		family := fmt.Sprintf("Müller%c%c", 'a'+rand.N(26), 'a'+rand.N(26))
		people[i] = Account{Name: fmt.Sprint(i), FullName: "Anna Maria " + family, FamilyName: family}
	}
	b.ReportAllocs()
	for b.Loop() {
		SortByName(slices.Clone(people), sameAccount)
	}
}
