import Checker.Loss
import Proofs.Codes
/-! # If the check of format 4 passes, the members' positions are a closed set with no win -/
namespace FreeCell

/-- Some member stands for this position. Detours are not counted. -/
def InSomeMember (deal : Deal) (members : LossMembers) (p : Position) (_count : Nat) : Prop :=
  ∃ number < members.size, Allows deal (codesAt members.words number) p

theorem LossMembers.covers_sound {members : LossMembers} (h : members.covers deal s)
    (allows : Allows deal s p) :
    Covered deal.game (InSomeMember deal members) (fun _ => False) p count := by
  unfold LossMembers.covers at h
  refine allows.settle fun q allows => ?_
  generalize s.settle deal = settled at h allows
  obtain ⟨number, test⟩ := Index.any_sound h
  simp only [Bool.and_eq_true, decide_eq_true_eq] at test
  exact .member ⟨number, test.1, allows.within test.2⟩ (Nat.le_refl _)

theorem allCards_sound (h : allCards test cards fuel) (mem : Has cards c) : test c := by
  have := mem.lt
  induction fuel generalizing cards <;> grind [allCards]

theorem LossMembers.isClosedAt_sound {members : LossMembers} (lt : number < members.size)
    (h : members.isClosedAt deal (codesAt members.words number))
    (allows : Allows deal (codesAt members.words number) p) :
    ClosedAt deal.game (InSomeMember deal members) (fun _ => False) p count := by
  simp only [LossMembers.isClosedAt, Bool.and_eq_true, bne_iff_ne] at h
  refine ⟨fun won => h.1 (eq_zero.2 fun c => by simp [allows.inPlay, won c]),
    fun c t free legal => ?_⟩
  obtain ⟨next, rfl | covered, allows⟩ :=
    allows.move free legal (allCards_sound h.2 (allows.maybeFree free))
  · exact .member ⟨number, lt, allows⟩ (Nat.le_refl _)
  · exact LossMembers.covers_sound covered allows

theorem LossMembers.firstFailure_sound {members : LossMembers}
    (h : members.firstFailure deal first = none) :
    ∀ number < members.size, first ≤ number →
      members.isClosedAt deal (codesAt members.words number) := by
  fun_induction LossMembers.firstFailure members deal first <;> grind

theorem checkLoss_sound (h : checkLoss game p bytes = .ok ()) (wf : WellFormed p) :
    ¬ Winnable game p n k := by
  unfold checkLoss at h; extract_lets deal start at h
  generalize LossMembers.read .. = result at h
  obtain _ | members := result
  · contradiction
  simp only [Except.bind] at h
  split at h
  · contradiction
  rename_i has_start
  split at h
  · contradiction
  have closed := LossMembers.firstFailure_sound ‹_›
  have start := members.covers_sound (count := 0) (by simpa using has_start)
    (Allows.start (game := game) wf)
  refine start.enough (fun h _ => h) fun q _ ⟨number, lt, allows⟩ => ?_
  exact LossMembers.isClosedAt_sound lt (closed number lt (Nat.zero_le _)) allows

end FreeCell
