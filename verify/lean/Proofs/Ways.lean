import Checker.Ways
import Proofs.Cards
/-! # What the tables of ways mean -/
namespace FreeCell

theorem way_lt (k s : Nat) : way k s < 4 := Nat.mod_lt _ (by omega)

set_option synthInstance.maxSize 512 in
/-- A way can be changed to send `s` to `t`. Only a suit that it sent to `t` is disturbed. -/
theorem way_swap : ∀ k < 24, ∀ s < 4, ∀ t < 4, ∃ swapped < 24, way swapped s = t ∧
    ∀ other < 4, other ≠ s → way k other ≠ t → way swapped other = way k other := by
  decide +kernel

theorem suitsAt_lt : suitsAt x r < 16 := by
  rw [suitsAt, UInt64.toNat_and]; exact Nat.lt_succ_of_le Nat.and_le_right

theorem testBit_suitsAt (rank : r < 14) (suit : s < 4) :
    (suitsAt x r).testBit s ↔ Has x (4 * r + s) := by
  have shift : (4 * r).toUInt64.toNat = 4 * r := by simp; omega
  have low : ∀ s < 4, Has 15 s := by decide
  show Has ((x >>> (4 * r).toUInt64) &&& 15) s ↔ _
  rw [has_and, has_shiftRight (by omega), shift, and_iff_left (low s suit)]

theorem has_lookUp (small : suits < 16) (lt : i < 24) :
    Has (lookUp (waysTable test) suits i) k ↔ k < 24 ∧ test suits i k = true := by
  have inside : 16 * i + suits < 24 * 16 := by omega
  have quotient : (16 * i + suits) / 16 = i := by omega
  simp [lookUp, word, waysTable, inside, quotient, Nat.mod_eq_of_lt small, has_cardsWhere_below]

-- `rw` or `simp` would try to compute these tables, so they are unfolded with `delta`.
theorem has_sending (small : suits < 16) (suit : s < 4) :
    Has (lookUp sending suits s) k ↔ k < 24 ∧ suits.testBit (way k s) := by
  delta sending; exact has_lookUp small (by omega)

theorem has_missing (small : suits < 16) (suit : t < 4) :
    Has (lookUp missing suits t) k ↔ k < 24 ∧ ∀ s < 4, suits.testBit s → way k s ≠ t := by
  delta missing; rw [has_lookUp small (by omega)]
  simp only [List.all_eq_true, List.mem_range, decide_eq_true_eq]

theorem has_widen (small : suits < 16) (mem : Has ways old) (old_lt : old < 24) (lt : k < 24)
    (same : ∀ s < 4, suits.testBit s → way k s = way old s) : Has (widen ways suits 0 24) k := by
  have agrees : Has (lookUp agreeing suits old) k := by
    delta agreeing; rw [has_lookUp small old_lt]
    simpa only [List.all_eq_true, List.mem_range, decide_eq_true_eq] using ⟨lt, same⟩
  suffices ∀ n sum, Has sum k ∨ old < n → Has (widen ways suits sum n) k from
    this _ _ (.inr old_lt)
  intro n; clear same
  induction n with
  | zero => simp [widen]
  | succ n ih => exact fun sum h => ih _ (by clear ih; grind)

end FreeCell
