/-! # The number of cards that have a property -/
namespace FreeCell
open Classical

noncomputable def countBelow (P : Nat → Prop) : Nat → Nat
  | 0 => 0
  | n + 1 => countBelow P n + if P n then 1 else 0

/-- Counts up to 64, which is as far as the checker's sets of cards go. -/
noncomputable def howMany (P : Nat → Prop) : Nat := countBelow P 64

variable {P Q R : Nat → Prop}

theorem howMany_mono (h : ∀ c, P c → Q c) : howMany P ≤ howMany Q := by
  unfold howMany; generalize 64 = n; induction n <;> grind [countBelow]

/-- Two parts that do not overlap are no more than the whole. -/
theorem howMany_add_le (h : ∀ c, (P c → R c ∧ ¬ Q c) ∧ (Q c → R c)) :
    howMany P + howMany Q ≤ howMany R := by
  unfold howMany; generalize 64 = n; induction n <;> grind [countBelow]

theorem howMany_le_succ (x : Nat) (h : ∀ c, P c → c = x ∨ Q c) : howMany P ≤ howMany Q + 1 := by
  have : ∀ n, countBelow P n ≤ countBelow Q n + if x < n then 1 else 0 := by
    intro n; induction n <;> grind [countBelow]
  have := this 64; unfold howMany; grind

theorem howMany_lt (x : Nat) (hx : x < 64 ∧ Q x ∧ ¬ P x) (h : ∀ c, P c → Q c) :
    howMany P < howMany Q := by
  have : ∀ n, countBelow P n + (if x < n then 1 else 0) ≤ countBelow Q n := by
    intro n; induction n <;> grind [countBelow]
  have := this 64; unfold howMany; grind

theorem howMany_le_length (cards : List Nat) (h : ∀ c, P c → c ∈ cards) :
    howMany P ≤ cards.length := by
  induction cards generalizing P with
  | nil => unfold howMany; generalize 64 = n; induction n <;> grind [countBelow]
  | cons x rest ih =>
    have := ih (P := (· ∈ rest)) (by simp)
    have := howMany_le_succ (P := P) (Q := (· ∈ rest)) x (by grind)
    grind

end FreeCell
