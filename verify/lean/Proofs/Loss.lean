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

theorem firstFailing_sound {size : Nat} (h : firstFailing test size first = none) :
    ∀ number < size, first ≤ number → test number := by
  fun_induction firstFailing test size first <;> grind

theorem lossVerdict_sound {size : Nat} (h : lossVerdict hasStart size isClosedAt = .ok ()) :
    hasStart ∧ ∀ number < size, isClosedAt number := by
  have := @firstFailing_sound isClosedAt 0 size
  unfold lossVerdict at h; grind

theorem checkLoss_sound (h : checkLoss game p bytes = .ok ()) (twins : game.build ≠ .rank)
    (wf : WellFormed p) : ¬ Winnable game p n k := by
  unfold checkLoss at h; extract_lets deal start at h
  generalize LossMembers.read .. = result at h
  obtain _ | members := result
  · contradiction
  obtain ⟨has_start, closed⟩ := lossVerdict_sound h
  have start := members.covers_sound (count := 0) has_start (Allows.start twins wf)
  refine start.enough (fun h _ => h) fun q _ ⟨number, lt, allows⟩ => ?_
  exact LossMembers.isClosedAt_sound lt (closed number lt) allows

end FreeCell
