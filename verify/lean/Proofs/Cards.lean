import Checker.Index
import Proofs.Moves
/-!
# What the operations on bits mean

Small facts are settled by trying every card, in the kernel. `bv_decide` would add an axiom.
-/
namespace FreeCell

/-- Card `c` is in the set. -/
def Has (cards : Cards) (c : Nat) : Prop := cards.toBitVec.getLsbD c = true
instance : Decidable (Has x c) := inferInstanceAs (Decidable (_ = _))

theorem Has.lt (h : Has x c) : c < 64 := BitVec.lt_of_getLsbD h
@[simp, grind =] theorem has_and : Has (x &&& y) c ↔ Has x c ∧ Has y c := by simp [Has]
@[simp, grind =] theorem has_or : Has (x ||| y) c ↔ Has x c ∨ Has y c := by simp [Has]
@[simp, grind =] theorem has_not : Has (~~~x) c ↔ c < 64 ∧ ¬ Has x c := by simp [Has]
@[simp, grind .] theorem has_zero : ¬ Has 0 c := by simp [Has]

theorem cards_ext (h : ∀ c, Has x c ↔ Has y c) : x = y :=
  UInt64.toBitVec_inj.1 (BitVec.eq_of_getLsbD_eq fun c _ => Bool.eq_iff_iff.2 (h c))

theorem eq_zero : x = 0 ↔ ∀ c, ¬ Has x c := ⟨by grind, fun h => cards_ext (by grind)⟩

@[simp, grind =] theorem has_only : Has (only c) d ↔ d = c ∧ c < 64 := by
  have : ∀ c < 64, ∀ d < 64, (Has (only c) d ↔ d = c) := by decide +kernel
  have := @Has.lt (only c) d
  by_cases h : c < 64
  · grind
  · simp [only, h]

theorem has_andHigher (h : Has (andHigher c) d) : c ≤ d ∧ c % 4 = d % 4 := by
  have : ∀ c < 64, ∀ d < 64, Has (andHigher c) d → c ≤ d ∧ c % 4 = d % 4 := by decide +kernel
  exact this c (by grind [andHigher]) d h.lt h

theorem has_andLower (h : Has (andLower c) d) : d ≤ c ∧ d % 4 = c % 4 := by
  have : ∀ c < 64, ∀ d < 64, Has (andLower c) d → d ≤ c ∧ d % 4 = c % 4 := by decide +kernel
  exact this c (by grind [andLower]) d h.lt h

@[simp, grind =] theorem has_iff : has x c = true ↔ Has x c := by
  have := @Has.lt x c
  simp only [has, bne_iff_ne, ne_eq, eq_zero]; simp; grind

theorem isSubset_iff : isSubset x y = true ↔ ∀ c, Has x c → Has y c := by
  have := @Has.lt x
  simp only [isSubset, beq_iff_eq, eq_zero, has_and, has_not]; grind

theorem has_without (deck : c < 52) : Has (x &&& ~~~only c) d ↔ Has x d ∧ d ≠ c := by
  have := @Has.lt x d; grind

theorem has_shiftLeft {x n : Cards} (small : n.toNat < 64) :
    Has (x <<< n) c ↔ c < 64 ∧ n.toNat ≤ c ∧ Has x (c - n.toNat) := by
  simp [Has, Nat.mod_eq_of_lt small, and_assoc]

theorem has_shiftRight {x n : Cards} (small : n.toNat < 64) :
    Has (x >>> n) c ↔ Has x (n.toNat + c) := by
  simp [Has, Nat.mod_eq_of_lt small]

/-- A shift by 4 raises each card by one rank, so it leaves out the cards that are due. -/
theorem has_due {inPlay : Cards} (h : ∀ c, Has inPlay c ↔ p c ≠ .home) (deck : c < 52)
    (due : Due p c) : Has (~~~(inPlay <<< 4)) c := by
  have := due (c - 4)
  simp [has_shiftLeft, h]; grind

/-! ## Parents and children -/

/-- What flipping a bit of the suit does to a card's number. -/
theorem flips_by_suit (lt : c < 64) :
    (Has clubs c ∨ Has hearts c → c ^^^ 1 = 1 + c) ∧
    (Has diamonds c ∨ Has spades c → c ^^^ 1 = c - 1) ∧
    (Has clubs c ∨ Has diamonds c → c ^^^ 2 = 2 + c) ∧
    (Has hearts c ∨ Has spades c → c ^^^ 2 = c - 2) := by
  revert c; decide +kernel

theorem has_flipLow (h : Has (flipLow x) c) : Has x (c ^^^ 1) := by
  obtain ⟨up, down, _⟩ := flips_by_suit h.lt
  simp [flipLow, has_shiftRight, has_shiftLeft] at h
  rcases h with ⟨h, suit⟩ | ⟨h, suit⟩
  · exact up suit ▸ h
  · exact down suit ▸ h.2.2

theorem has_flipHigh (h : Has (flipHigh x) c) : Has x (c ^^^ 2) := by
  obtain ⟨_, _, up, down⟩ := flips_by_suit h.lt
  simp [flipHigh, has_shiftRight, has_shiftLeft] at h
  rcases h with ⟨h, suit⟩ | ⟨h, suit⟩
  · exact up suit ▸ h
  · exact down suit ▸ h.2.2

theorem has_childrenOf (h : Has (childrenOf low high x) c) : Has x (parentOf low high c) := by
  have shift : ∀ {d}, Has (x >>> (4 : Cards)) d → Has x (4 + d) := (has_shiftRight (by decide)).1
  have commute : ∀ c < 64, 4 + (c ^^^ 1 ^^^ 2) = (c + 4) ^^^ 1 ^^^ 2 ∧
      4 + (c ^^^ 1) = (c + 4) ^^^ 1 ∧ 4 + (c ^^^ 2) = (c + 4) ^^^ 2 := by decide +kernel
  obtain ⟨both, one, two⟩ := commute c h.lt
  simp only [childrenOf, blend, has_or, has_and, has_not] at h
  rcases h with ⟨l, ⟨m, h⟩ | ⟨m, h⟩⟩ | ⟨l, ⟨m, h⟩ | ⟨m, h⟩⟩ <;>
    simp only [parentOf, has_iff, l, m, if_true, if_false, Nat.xor_zero]
  · exact both ▸ shift (has_flipHigh (has_flipLow h))
  · exact one ▸ shift (has_flipLow h)
  · exact two ▸ shift (has_flipHigh h)
  · exact Nat.add_comm .. ▸ shift h

theorem parentOf_congr (same_low : Has low' c ↔ Has low c) (same_high : Has high' c ↔ Has high c) :
    parentOf low' high' c = parentOf low high c := by
  simp only [parentOf, has_iff, same_low, same_high]

/-! ## Counting, loops and tables -/

/-- The checker never counts too many, which is all that the proofs need. -/
theorem size_le (x : Cards) : size x ≤ howMany (Has x) := by
  suffices ∀ x n, (addSize x n).toNat ≤ n.toNat + howMany (Has x) by simpa [size] using this x 0
  intro x n
  fun_induction addSize x n with
  | case1 => omega
  | case2 x n h ih =>
    have subset : ∀ c, Has (dropLowest x) c → Has x c := fun _ h => (has_and.1 h).1
    have ⟨c, dropped⟩ : ∃ c, Has x c ∧ ¬ Has (dropLowest x) c :=
      Classical.byContradiction fun none => by
        have lt := dropLowest_lt h
        rw [cards_ext (x := dropLowest x) (y := x) (by clear lt ih; grind)] at lt; omega
    have := howMany_lt c ⟨dropped.1.lt, dropped⟩ subset
    have : (n + 1).toNat ≤ n.toNat + 1 := by simp [UInt8.toNat_add]; omega
    omega

theorem has_unionOver (h : Has (unionOver f x sum) e) : Has sum e ∨ ∃ c, Has (f c) e := by
  fun_induction unionOver f x sum <;> grind

theorem has_cardsWhere_below (small : n ≤ 64) :
    Has (cardsWhere test n) c ↔ c < n ∧ test c = true := by
  induction n <;> grind [cardsWhere]

@[simp] theorem has_cardsWhere : Has (cardsWhere test 52) c ↔ c < 52 ∧ test c = true :=
  has_cardsWhere_below (by omega)

theorem allCards_sound (h : allCards test cards fuel) (mem : Has cards c) : test c := by
  have := mem.lt
  induction fuel generalizing cards <;> grind [allCards]

@[simp] theorem has_tabulate : Has (word (tabulate f) c) d ↔ c < 64 ∧ Has (f c) d := by
  by_cases h : c < 64 <;> simp [word, tabulate, h]

theorem Index.any_sound {index : Index} (h : index.any key test) : ∃ number, test number := by
  suffices ∀ slots key i fuel, probe test slots key i fuel → ∃ number, test number from
    this _ _ _ _ h
  intro slots key i fuel
  fun_induction probe test slots key i fuel <;> grind

end FreeCell
