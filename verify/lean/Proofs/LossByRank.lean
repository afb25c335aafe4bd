import Checker.LossByRank
import Proofs.Loss
import Proofs.Matchings
/-! # If the check of format 8 passes, the members' positions are a closed set with no win -/
namespace FreeCell.ByRank

/-- Some member stands for this position. Detours are not counted. -/
def InSomeMember (deal : Deal) (members : Members) (p : Position) (_count : Nat) : Prop :=
  ∃ number < members.size, Matches deal (memberAt members.words number) p

theorem hasWaysOf_sound (h : hasWaysOf words number ways n) (lt : r < n) :
    isSubset (word ways r) (waysAt words number r) := by
  induction n <;> grind [hasWaysOf]

theorem liesWithin_sound (within : liesWithin s words number) (h : Matches deal s p) :
    Matches deal (memberAt words number) p := by
  unfold liesWithin at within; unfold memberAt
  generalize placesAt words number = t at within
  obtain ⟨⟩ := s; obtain ⟨⟩ := t
  simp only [Bool.and_eq_true, beq_iff_eq] at within
  obtain ⟨⟨⟨⟨⟨⟨rfl, rfl⟩, rfl⟩, rfl⟩, rfl⟩, rfl⟩, ways⟩ := within
  refine { h with ways := fun r lt => ?_ }
  obtain ⟨k, k_lt, mem, keeps⟩ := h.ways r lt
  exact ⟨k, k_lt, by simpa [word, lt] using isSubset_iff.1 (hasWaysOf_sound ways lt) k mem, keeps⟩

theorem Members.covers_sound {members : Members} (passed : members.covers deal s)
    (h : Matches deal s p) :
    Covered deal.game (InSomeMember deal members) (fun _ => False) p count := by
  unfold Members.covers at passed
  refine h.settle fun q h => ?_
  generalize s.settle deal = settled at passed h
  obtain ⟨number, test⟩ := Index.any_sound passed
  simp only [Bool.and_eq_true, decide_eq_true_eq] at test
  exact .member ⟨number, test.1.2, liesWithin_sound test.2 h⟩ (Nat.le_refl _)

theorem Members.isClosedAt_sound {members : Members} (passed : members.isClosedAt deal s)
    (h : Matches deal s p) :
    ClosedAt deal.game (InSomeMember deal members) (fun _ => False) p count := by
  simp only [Members.isClosedAt, Bool.and_eq_true, bne_iff_ne] at passed
  refine ⟨fun won => passed.1 (eq_zero.2 fun c => by simp [h.inPlay, won c]),
    fun c t free legal => ?_⟩
  obtain ⟨next, covered, h⟩ := h.move free legal (allCards_sound passed.2 (h.unburied free))
  exact Members.covers_sound covered h

theorem checkLoss_sound (h : checkLoss game p bytes = .ok ()) (wf : WellFormed p) :
    ¬ Winnable game p n k := by
  unfold checkLoss at h; extract_lets deal start at h
  generalize Members.read .. = result at h
  obtain _ | members := result
  · contradiction
  simp only [Except.bind] at h
  obtain ⟨has_start, closed⟩ := lossVerdict_sound h
  rw [Bool.and_eq_true] at has_start
  have start := members.covers_sound (count := 0) has_start.2 (Matches.start wf has_start.1)
  exact start.enough (fun h _ => h) fun q _ ⟨number, lt, h⟩ =>
    Members.isClosedAt_sound (closed number lt) h

end FreeCell.ByRank
