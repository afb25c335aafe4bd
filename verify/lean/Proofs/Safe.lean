import Proofs.Moves
/-! # Sending a safe card home adds no move to a plan, and no detour -/
namespace FreeCell

/-- Raymond's rule: the card is due, as are those that fit on it, and those that fit on them. -/
def Safe (game : Game) (p : Position) (c : Nat) : Prop :=
  Free p c ∧ Due p c ∧ ∀ x, Fits game x c → Due p x ∧ ∀ y, Fits game y x → Due p y

/-- Every card that could ever be built on this one, at any height, is due. -/
inductive Unneeded (game : Game) (p : Position) : Nat → Prop
  | mk : (∀ x, Fits game x c → Due p x) → (∀ x, Fits game x c → Unneeded game p x) →
      Unneeded game p c

theorem Unneeded.mono (h : Unneeded game p c) (more_home : ∀ x, p x = .home → q x = .home) :
    Unneeded game q c := by
  induction h with
  | mk due _ ih => exact .mk (by grind [Due]) ih

/-- Two generations are enough: the third is lower than the first, in the same suits. -/
theorem Unneeded.of_two_generations (c : Nat)
    (h : ∀ x, Fits game x c → Due p x ∧ ∀ y, Fits game y x → Due p y) : Unneeded game p c := by
  induction c using Nat.strongRecOn with
  | _ c ih =>
    refine .mk (fun x xc => (h x xc).1) fun x xc => ih x (by have := xc.1; omega) ?_
    refine fun y yx => ⟨(h x xc).2 y yx, fun z zy d _ _ => ?_⟩
    have : Fits game (z + 8) c := by
      unfold Fits at xc yx zy ⊢
      cases build : game.build <;> simp [build] at xc yx zy ⊢ <;> omega
    exact (h (z + 8) this).1 d (by omega) (by omega)

/-- `q` is `p` with some unneeded cards home already. -/
def Ahead (game : Game) (p q : Position) : Prop :=
  ∀ c, q c = p c ∨ (q c = .home ∧ Unneeded game q c)

/-- A position that is ahead can follow any plan, at no more cost. -/
theorem Ahead.winnable (win : Winnable game p n k) : ∀ q, Ahead game p q → Winnable game q n k := by
  induction win with
  | done won => exact fun q ahead => .done (by grind [Won, Ahead])
  | @move p c t n k k' free legal _ within ih =>
    intro q ahead
    have stays : ∀ t x, q c ≠ .home → Unneeded game q x → Unneeded game (q.set c t) x :=
      fun t x _ h => h.mono (by grind)
    by_cases gone : q c = .home
    · -- The card is home already: drop the move.
      exact (ih q (by grind [Ahead, Free])).mono (by omega) (by omega)
    have free' : Free q c := by grind [Free, Ahead]
    by_cases target_gone : ∃ d, t = .on d ∧ q d = .home
    · -- Its target is home already: send it home instead.
      obtain ⟨d, rfl, _⟩ := target_gone
      obtain ⟨due, unneeded⟩ : Unneeded game q d := by have := legal.1.1; grind [Ahead]
      have := unneeded c legal.2.2
      exact .move (t := .home) free' (due c legal.2.2) (ih _ (by grind [Ahead])) (by grind [cost])
    · -- Otherwise the same move is legal.
      refine .move (t := t) free' ?_ (ih _ (by grind [Ahead])) within
      have := howMany_mono (P := (q · = .floor)) (Q := (p · = .floor)) (by grind [Ahead])
      have := howMany_mono (P := (q · = .cell)) (Q := (p · = .cell)) (by grind [Ahead])
      cases t <;> simp only [Legal] at legal ⊢ <;> grind [Ahead, Free, Due]

theorem Safe.winnable (safe : Safe game p c) (win : Winnable game p n k) :
    Winnable game (p.set c .home) n k := by
  have : Unneeded game (p.set c .home) c :=
    (Unneeded.of_two_generations c safe.2.2).mono (by grind)
  exact Ahead.winnable win _ (by grind [Ahead])

end FreeCell
