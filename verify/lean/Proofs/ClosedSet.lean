import Checker.ClosedSet
import Proofs.Bound
/-! # If the check of format 2 passes, the members are a closed set -/
namespace FreeCell

/-- Some member stands for this position, and has this count. -/
def Listed (deal : Deal) (members : Members) (p : Position) (count : Nat) : Prop :=
  ∃ number < members.size,
    Stands deal (stateAt members.words number) p ∧ countAt members.words number = count

abbrev Covers (deal : Deal) (members : Members) (needed : Option Nat) :=
  Covered deal.game (Listed deal members) (enough needed ·)

theorem enough_mono (h : enough needed k) (le : k ≤ k') : enough needed k' := by
  cases needed <;> simp [enough] at h ⊢; omega

/-! ## Steps -/

/-- If the step passes, then the cache is still right, and `P` holds. -/
def Ensures (deal : Deal) (result : Option Cache) (P : Prop) : Prop :=
  ∀ cache, result = some cache → cache.Ok deal ∧ P

theorem Ensures.mono (h : Ensures deal result P) (imp : P → Q) : Ensures deal result Q :=
  fun cache passed => (h cache passed).imp_right imp

theorem Ensures.pass (ok : Cache.Ok deal cache) (h : P) : Ensures deal (some cache) P := by
  rintro _ ⟨⟩; exact ⟨ok, h⟩

theorem Ensures.fail : Ensures deal none P := nofun

theorem Ensures.and (first : Ensures deal result P)
    (second : ∀ {cache}, Cache.Ok deal cache → Ensures deal (step cache) Q) :
    Ensures deal (result.bind step) (P ∧ Q) := by
  cases result with
  | none => exact .fail
  | some cache => exact (second (first cache rfl).1).mono (⟨(first cache rfl).2, ·⟩)

theorem checkIf_ok (h : ∀ {cache}, Cache.Ok deal cache → Ensures deal (step cache) P)
    {cache} (ok : Cache.Ok deal cache) :
    Ensures deal (checkIf condition step cache) (condition = true → P) := by
  cases condition
  · exact .pass ok nofun
  · exact (h ok).mono fun h _ => h

theorem checkEach_ok {P : Nat → Prop}
    (h : ∀ c {cache}, Cache.Ok deal cache → Ensures deal (step c cache) (P c))
    (ok : Cache.Ok deal cache) :
    Ensures deal (checkEach step cards cache fuel) (∀ c, Has cards c → P c) := by
  induction fuel generalizing cards cache with
  | zero => exact .fail
  | succ _ ih =>
    rw [checkEach]; split
    · exact .pass ok (by simp_all)
    · refine ((h _ ok).and ih).mono fun ⟨first, rest⟩ c mem => ?_
      have := mem.lt; have := rest c; clear h ih; grind

/-! ## The check -/

theorem Members.contains_sound {members : Members} (h : members.contains s count)
    (stands : Stands deal s p) : Covers deal members needed p count := by
  obtain ⟨number, test⟩ := Index.any_sound h
  simp only [Bool.and_eq_true, decide_eq_true_eq] at test
  have eq_of_same : ∀ s t : State, s.same t = true → s = t := by
    rintro ⟨⟩ ⟨⟩; simp +contextual [State.same]
  exact .member ⟨number, test.1.1, eq_of_same _ _ test.2 ▸ stands, rfl⟩ test.1.2

theorem checkCovered_ok (members needed s count) {cache} (ok : Cache.Ok deal cache) :
    Ensures deal (checkCovered deal members needed s count cache)
      (∀ p, Stands deal s p → Covers deal members needed p count) := by
  unfold checkCovered; extract_lets settled bound
  refine Ensures.mono (P := ∀ q, Stands deal settled q → Covers deal members needed q count) ?_
    fun h p stands => stands.settle h
  have ⟨ok', pay⟩ := settled.bound_ok (~~~0) ok
  split
  · exact .pass ok fun q => Members.contains_sound ‹_›
  split
  · exact .pass ok' fun q stands => .bound stands.wf (pay q stands) ‹_›
  · exact .fail

theorem checkDetours_ok (members needed s count isTight c) {cache} (ok : Cache.Ok deal cache) :
    Ensures deal (checkDetours deal members needed s count isTight (s.doomed deal) c cache)
      (∀ p t, Stands deal s p → Free p c → Legal deal.game p c t → t ≠ .home →
        Covers deal members needed (p.set c t) (count + 1)) := by
  unfold checkDetours; extract_lets cell floor parents others rest covered
  have bounds : Bounds deal s (~~~only c) others := s.bound_or_zero_ok _ isTight ok
  clear_value others
  obtain ⟨ok', pay⟩ := bounds
  split
  · -- The card has no detour.
    refine .pass ok fun p t stands free legal detour => ?_
    have := stands.finds_detour free legal detour
    simp_all [cell, floor, parents]
  split
  · -- Wherever it goes, enough of the other cards pay.
    exact .pass ok' fun p t stands free legal detour =>
      .bound (stands.wf.move free legal) ((pay p stands).detour free (by simp) detour) ‹_›
  have each (condition child) := @checkIf_ok deal _ _ condition
    (@checkCovered_ok deal members needed child (count + 1))
  have on_parents {cache} := checkEach_ok (deal := deal) (cards := parents) (cache := cache)
    (fuel := 5) fun d => checkCovered_ok members needed (rest.toParent c d) (count + 1)
  refine (((each _ _ ok').and (each _ _)).and on_parents).mono ?_
  intro ⟨⟨to_cell, to_floor⟩, to_parent⟩ p t stands free legal detour
  obtain ⟨in_cell, on_floor, on_parent⟩ := stands.detour free legal
  rcases stands.finds_detour free legal detour with ⟨e, h⟩ | ⟨e, h⟩ | ⟨d, e, h⟩
  · exact to_cell h _ (in_cell e)
  · exact to_floor h _ (on_floor e)
  · exact to_parent d h _ (on_parent d e)

/-- The set is closed at each position that the state stands for. -/
def ClosedAtState (deal : Deal) (members : Members) (needed : Option Nat) (s : State)
    (count : Nat) :=
  ∀ p, Stands deal s p → ClosedAt deal.game (Listed deal members) (enough needed ·) p count

theorem checkMember_ok (members needed s count) (ok : Cache.Ok deal cache) :
    Ensures deal (checkMember deal members needed s count cache)
      (ClosedAtState deal members needed s count) := by
  unfold checkMember; split
  · exact .fail
  rename_i not_won
  have homes := checkEach_ok (cards := s.ready) (fuel := 64)
    (fun c => checkCovered_ok members needed (s.remove deal c) count)
    (s.bound_or_zero_ok (~~~0) needed.isSome ok).1
  refine (homes.and (checkEach_ok (checkDetours_ok members needed s count _))).mono ?_
  refine fun ⟨homes, detours⟩ p stands => ⟨fun won => ?_, fun c t free legal => ?_⟩
  · have : s.inPlay = 0 := eq_zero.2 fun c => by simp [stands.inPlay, won c]
    simpa [this] using not_won
  by_cases home : t = .home
  · subst home
    exact homes c (stands.finds_ready free legal) _ (stands.remove free)
  · simpa [cost, home] using detours c ((stands.free c).2 free) p t stands free legal home

theorem firstFailure_ok (ok : Cache.Ok deal cache)
    (h : firstFailure deal members needed first cache = none) :
    ∀ number < members.size, first ≤ number → ClosedAtState deal members needed
      (stateAt members.words number) (countAt members.words number) := by
  fun_induction firstFailure deal members needed first cache with
  | case1 => contradiction
  | case2 first cache _ _ next passed ih =>
    have ⟨ok, closed⟩ := checkMember_ok _ _ _ _ ok next passed
    intro number lt _
    by_cases same : first = number
    · exact same ▸ closed
    · exact ih ok h number lt (by omega)
  | case3 => intros; omega

theorem checkClosedSet_sound (h : checkClosedSet game p needed bytes = .ok ()) (wf : WellFormed p)
    (win : Winnable game p n k) : enough needed k := by
  unfold checkClosedSet at h; extract_lets deal start at h
  generalize Members.read .. = result at h
  obtain _ | members := result
  · contradiction
  simp only [Except.bind] at h
  split at h
  · contradiction
  rename_i has_start
  split at h
  · contradiction
  have closed := firstFailure_ok .empty ‹_›
  have start : Covers deal members needed p 0 :=
    Members.contains_sound (by simpa using has_start) (Stands.start wf)
  refine Nat.zero_add k ▸ start.enough enough_mono ?_ win
  rintro q _ ⟨number, lt, stands, rfl⟩
  exact closed number lt (Nat.zero_le _) q stands

end FreeCell
