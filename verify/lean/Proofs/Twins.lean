import Checker.Twins
import Proofs.Cards
/-! # What the operations on first and second parents mean -/
namespace FreeCell

theorem parents_eq (deck : c < 52) :
    parent1 false c = c + 5 - 2 * (c % 2) ∧ parent2 c = c + 6 - 4 * (c / 2 % 2) := by
  revert c; decide +kernel

/-- How far each parent is from its child, by the child's suit. -/
theorem parents_by_suit (lt : c < 64) :
    (Has clubs c ∨ Has hearts c ↔ parent1 false c = c + 5) ∧
    (Has diamonds c ∨ Has spades c ↔ parent1 false c = c + 3) ∧
    (Has clubs c ∨ Has diamonds c ↔ parent2 c = c + 6) ∧
    (Has hearts c ∨ Has spades c ↔ parent2 c = c + 2) := by
  revert c; decide +kernel

theorem has_some_suit (lt : c < 64) :
    Has clubs c ∨ Has diamonds c ∨ Has hearts c ∨ Has spades c := by
  revert c; decide +kernel

theorem has_children1 (h : Has (children1 inSuit x) c) : Has x (parent1 inSuit c) := by
  have := parents_by_suit h.lt
  cases inSuit
  · simp [children1, has_shiftRight] at h; grind
  · simpa [children1, parent1, has_shiftRight, Nat.add_comm] using h

theorem has_children2 (h : Has (children2 x) c) : Has x (parent2 c) := by
  have := parents_by_suit h.lt
  simp [children2, has_shiftRight] at h; grind

theorem has_parents1 :
    Has (parents1 inSuit x) d ↔ d < 64 ∧ ∃ c, Has x c ∧ d = parent1 inSuit c := by
  cases inSuit
  · simp [parents1, has_shiftLeft]
    constructor
    · rintro (h | h)
      · exact ⟨h.1, d - 5, by have := @parents_by_suit (d - 5); grind⟩
      · exact ⟨h.1, d - 3, by have := @parents_by_suit (d - 3); grind⟩
    · rintro ⟨_, c, h, rfl⟩
      have := parents_by_suit h.lt; have := has_some_suit h.lt
      have : parent1 false c = c + 5 ∨ parent1 false c = c + 3 := by grind
      rcases this with e | e <;> simp only [e, Nat.add_sub_cancel] <;> grind
  · simp [parents1, parent1, has_shiftLeft]
    exact fun _ => ⟨fun _ => ⟨d - 4, by grind⟩, by grind⟩

theorem has_parents2 : Has (parents2 x) d ↔ d < 64 ∧ ∃ c, Has x c ∧ d = parent2 c := by
  simp [parents2, has_shiftLeft]
  constructor
  · rintro (h | h)
    · exact ⟨h.1, d - 6, by have := @parents_by_suit (d - 6); grind⟩
    · exact ⟨h.1, d - 2, by have := @parents_by_suit (d - 2); grind⟩
  · rintro ⟨_, c, h, rfl⟩
    have := parents_by_suit h.lt; have := has_some_suit h.lt
    have : parent2 c = c + 6 ∨ parent2 c = c + 2 := by grind
    rcases this with e | e <;> simp only [e, Nat.add_sub_cancel] <;> grind

/-- Unless columns build by rank, a card has no other parents. -/
theorem Fits.twins (fits : Fits game c d) (deck : d < 52) :
    (game.build = .suit → d = parent1 true c) ∧
      (game.build = .colour → d = parent1 false c ∨ d = parent2 c) := by
  obtain ⟨rank, suit, colour⟩ := fits
  have := parents_eq (c := c) (by omega)
  exact ⟨fun h => by have := suit h; simp [parent1]; omega, fun h => by have := colour h; omega⟩

end FreeCell
