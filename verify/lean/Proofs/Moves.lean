import Checker.Position
import Proofs.Count
/-!
# The game, played on positions

The arguments are made about this game. `Proofs/Boards.lean` shows that it allows every plan that
`Rules.lean` does. Throughout, `p` and `q` are positions, `c`, `d`, `e`, `x` and `y` are cards, and
`t` is the target of a move.
-/
namespace FreeCell

@[grind] def Position.set (p : Position) (c : Nat) (t : Place) : Position :=
  fun x => if x = c then t else p x

/-- In play, with no card on it. -/
def Free (p : Position) (c : Nat) : Prop := p c ≠ .home ∧ ∀ x, p x ≠ .on c
/-- The lower cards of its suit are home. -/
def Due (p : Position) (c : Nat) : Prop := ∀ d, d < c → d % 4 = c % 4 → p d = .home
def Won (p : Position) : Prop := ∀ c, p c = .home

/-- Where a free card may go. -/
def Legal (game : Game) (p : Position) (c : Nat) : Place → Prop
  | .on d => Free p d ∧ p d ≠ .cell ∧ Fits game c d
  | .floor => p c ≠ .floor ∧ howMany (p · = .floor) < game.columns ∧ Fills game c
  | .cell => p c ≠ .cell ∧ howMany (p · = .cell) < game.cells
  | .home => Due p c

/-- Every move that does not go home is a *detour*, and costs 1. -/
def cost (t : Place) : Nat := if t = .home then 0 else 1

/-- `Winnable game p n k`: some plan wins in at most `n` moves, with at most `k` detours. -/
inductive Winnable (game : Game) : Position → Nat → Nat → Prop
  | done : Won p → Winnable game p n k
  | move : Free p c → Legal game p c t → Winnable game (p.set c t) n k → k + cost t ≤ k' →
      Winnable game p (n + 1) k'

theorem Winnable.mono (win : Winnable game p n k) :
    ∀ {n' k'}, n ≤ n' → k ≤ k' → Winnable game p n' k' := by
  induction win with
  | done won => intros; exact .done won
  | move free legal _ _ ih =>
    intro n' k' _ _
    obtain ⟨m, rfl⟩ : ∃ m, n' = m + 1 := ⟨n' - 1, by omega⟩
    exact .move free legal (ih (by omega) (Nat.le_refl _)) (by omega)

structure WellFormed (p : Position) : Prop where
  below_in_play : ∀ c d, p c = .on d → p d ≠ .home
  one_on_each : ∀ x y d, p x = .on d → p y = .on d → x = y
  in_deck : ∀ c, p c ≠ .home → c < 52

theorem WellFormed.set (wf : WellFormed p) (free : Free p c) (target : ∀ d, t = .on d → Free p d) :
    WellFormed (p.set c t) := by
  obtain ⟨_, _, _⟩ := wf
  constructor <;> grind [Free]

/-- Putting down a card that was off the board. -/
theorem WellFormed.add (wf : WellFormed p) (off : p c = .home) (deck : c < 52)
    (target : ∀ d, t = .on d → Free p d) : WellFormed (p.set c t) := by
  obtain ⟨_, _, _⟩ := wf
  constructor <;> grind [Free]

theorem WellFormed.move (wf : WellFormed p) (free : Free p c) (legal : Legal game p c t) :
    WellFormed (p.set c t) :=
  wf.set free (by rintro d rfl; exact legal.1)

end FreeCell
