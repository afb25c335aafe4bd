import Proofs.Detours
import Proofs.Safe
/-!
# Why a closed set is a proof

`Member p count` says that the set has that position with that count. `Enough k` says that a plan
with `k` detours would agree with the claim, which for a loss is never so.
-/
namespace FreeCell

variable (game : Game) (Member : Position → Nat → Prop) (Enough : Nat → Prop)

/-- A member or the bound covers the position at this count, after any number of safe moves. -/
inductive Covered : Position → Nat → Prop
  | member : Member p listed → listed ≤ count → Covered p count
  | bound : WellFormed p → MustPay p X m → Enough (count + m) → Covered p count
  | safe : Safe game p c → Covered (p.set c .home) count → Covered p count

/-- The position is not a win that breaks the claim, and each move from it is covered. -/
def ClosedAt (p : Position) (count : Nat) : Prop :=
  (Won p → Enough count) ∧
    ∀ c t, Free p c → Legal game p c t → Covered game Member Enough (p.set c t) (count + cost t)

variable {game Member Enough}

/-- If the set is closed at every member, each plan from a covered position agrees with the claim.
By induction on the plan's length: its first move from a member leads to a covered position. -/
theorem Covered.enough (mono : ∀ {k k'}, Enough k → k ≤ k' → Enough k')
    (closed : ∀ p count, Member p count → ClosedAt game Member Enough p count)
    (covered : Covered game Member Enough p count) (win : Winnable game p n k) :
    Enough (count + k) := by
  induction n using Nat.strongRecOn generalizing p count k with
  | _ n shorter =>
    induction covered with
    | bound wf pay enough => exact mono enough (by have := pay.le_detours wf win; omega)
    | safe safe _ next => exact next (safe.winnable win)
    | member member _ =>
      obtain ⟨if_won, moves⟩ := closed _ _ member
      cases win with
      | done won => exact mono (if_won won) (by omega)
      | move free legal rest _ =>
        exact mono (shorter _ (by omega) (moves _ _ free legal) rest) (by omega)

end FreeCell
