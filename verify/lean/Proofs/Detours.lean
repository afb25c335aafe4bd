import Proofs.Moves
/-! # A plan makes at least as many detours as there are cards that pay -/
namespace FreeCell

/-- `Over p c d`: `d` is under `c`, at any depth. -/
inductive Over (p : Position) : Nat → Nat → Prop
  | one : p c = .on d → Over p c d
  | more : p c = .on x → Over p x d → Over p c d

/-- An order of going home, as a time for each card, in which each suit rises. -/
def Rising (p : Position) (time : Nat → Nat) : Prop :=
  ∀ d e, p e ≠ .home → d < e → d % 4 = e % 4 → time d < time e

/-- Some card under `c` goes home no later than it does. -/
def Pays (p : Position) (time : Nat → Nat) (c : Nat) : Prop := ∃ d, Over p c d ∧ time d ≤ time c

/-- Moving a free card leaves the others over the same cards. -/
theorem Over.set (h : Over p x d) (free : Free p c) (t) (other : x ≠ c) : Over (p.set c t) x d := by
  induction h with
  | one on => exact .one (by grind)
  | more on _ ih => exact .more (by grind) (ih (by grind [Free]))

/-- So does putting down a card that was off the board. -/
theorem Over.add (h : Over p x d) (off : p c = .home) (t) : Over (p.set c t) x d := by
  induction h with
  | one on => exact .one (by grind)
  | more on _ ih => exact .more (by grind) ih

theorem Over.ends (h : Over p x d) : p x ≠ .home ∧ ∃ y, p y = .on d := by
  induction h <;> grind

/-- In the plan's own order of going home, no more cards pay than the plan has detours. -/
theorem Winnable.order (win : Winnable game p n k) (wf : WellFormed p) :
    ∃ time, Rising p time ∧ (∀ c, time c = 0 ↔ p c = .home) ∧ howMany (Pays p time) ≤ k := by
  induction win with
  | @done p _ _ won =>
    refine ⟨fun _ => 0, by grind [Rising, Won], by grind [Won], ?_⟩
    exact Nat.le_trans (howMany_le_length [] fun c ⟨d, over, _⟩ => absurd (won c) over.ends.1)
      (by simp)
  | @move p c t n k k' free legal _ within ih =>
    obtain ⟨time, rising, zero, few⟩ := ih (wf.move free legal)
    by_cases home : t = .home
    · -- The card goes home first, so it does not pay, and the others pay as before.
      subst home
      let later x := if p x = .home then 0 else time x + 1
      have due : Due p c := legal
      refine ⟨later, by grind [Rising, Due], by grind, ?_⟩
      refine Nat.le_trans (howMany_mono ?_) (Nat.le_trans few (by omega))
      rintro x ⟨d, over, early⟩
      obtain ⟨_, y, on⟩ := over.ends
      have := wf.below_in_play y d on
      have := zero c
      have := zero d
      exact ⟨d, over.set free _ (by grind [Free]), by grind⟩
    · -- A detour can spare only the card that makes it.
      refine ⟨time, by grind [Rising, Free], by grind [Free], ?_⟩
      have := howMany_le_succ (P := Pays p time) (Q := Pays (p.set c t) time) c
        fun x ⟨d, over, early⟩ =>
          (Classical.em (x = c)).imp_right fun other => ⟨d, over.set free _ other, early⟩
      grind [cost]

/-- In every order, at least `m` of the cards `X` pay. -/
def MustPay (p : Position) (X : Nat → Prop) (m : Nat) : Prop :=
  ∀ time, Rising p time → m ≤ howMany fun c => X c ∧ Pays p time c

theorem MustPay.le_detours (h : MustPay p X m) (wf : WellFormed p) (win : Winnable game p n k) :
    m ≤ k := by
  obtain ⟨time, rising, _, few⟩ := win.order wf
  exact Nat.le_trans (h time rising) (Nat.le_trans (howMany_mono fun _ h => h.2) few)

theorem MustPay.mono (h : MustPay p X m) (subset : ∀ c, X c → Y c) : MustPay p Y m :=
  fun time rising => Nat.le_trans (h time rising) (howMany_mono (by grind))

/-- A detour of one card leaves the others paying. -/
theorem MustPay.detour (h : MustPay p X m) (free : Free p c) (other : ¬ X c) (detour : t ≠ .home) :
    MustPay (p.set c t) X m := by
  refine fun time rising => Nat.le_trans (h time (by grind [Rising])) (howMany_mono ?_)
  exact fun x ⟨hx, d, over, early⟩ => ⟨hx, d, over.set free _ (by grind), early⟩

/-- `c` is over `e`, or over a lower card of its suit. -/
def Blocks (p : Position) (c e : Nat) : Prop := ∃ d, Over p c d ∧ d ≤ e ∧ d % 4 = e % 4

theorem Blocks.pays (blocks : Blocks p c e) (rising : Rising p time) (inPlay : p e ≠ .home)
    (early : time e ≤ time c) : Pays p time c := by
  obtain ⟨d, over, _, _⟩ := blocks
  exact ⟨d, over, by have := rising d e inPlay; grind⟩

theorem Blocks.inPlay : Blocks p c e → p c ≠ .home := fun ⟨_, over, _⟩ => over.ends.1

/-- Let `B suit` be some of the cards `X` that block all of `X` in that suit. For some suit they all
pay: if not, each card of `X` would have another that goes home before it. -/
theorem some_suit_pays (rising : Rising p time) (X : Nat → Prop) (B : Nat → Nat → Prop)
    (blocking : ∀ e c, X e → B (e % 4) c → X c ∧ Blocks p c e) (nonempty : X x) :
    ∃ e, X e ∧ ∀ c, B (e % 4) c → Pays p time c := by
  apply Classical.byContradiction; intro no_suit
  have earlier : ∀ e, X e → ∃ c, X c ∧ Blocks p c e ∧ ¬ Pays p time c := by grind
  have no_first : ∀ n e, time e < n → X e → p e ≠ .home → False := by
    intro n; induction n with
    | zero => omega
    | succ n ih =>
      intro e _ he inPlay
      obtain ⟨c, hc, blocks, _⟩ := earlier e he
      exact ih c (by have := blocks.pays rising inPlay; grind) hc blocks.inPlay
  obtain ⟨c, hc, blocks, _⟩ := earlier x nonempty
  exact no_first _ c (Nat.lt_succ_self _) hc blocks.inPlay

end FreeCell
