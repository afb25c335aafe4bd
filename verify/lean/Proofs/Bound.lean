import Checker.Bound
import Proofs.State
/-!
# The checker's bound, with its cache, is never too high

Each step is proved for any `Recursion` that is right. Unfolding `fewestPayers` with its literal
fuel would have the kernel try to run it.
-/
namespace FreeCell

/-! ## The cards that block -/

theorem Links.trim (links : Links deal dealt built low high p) (kept) :
    Links deal (dealt &&& kept) (built &&& kept) (low &&& kept) (high &&& kept) p := by
  refine ⟨links.valid, fun c e h => links.as_dealt c e (has_and.1 h).1, fun c h => ?_⟩
  rw [has_and] at h
  rw [links.on_parent c h.1, parentOf_congr] <;> simp [h.2]

/-- A run blocks `e` if it lies on a card that blocks `e`, or on `e` or a lower card of its suit. -/
theorem Links.runs_block (links : Links deal dealt built low high p)
    (h : Has (addRunsOn built low high bases found fuel) c)
    (of_bases : ∀ d, Has bases d → Blocks p d e ∨ d ≤ e ∧ d % 4 = e % 4)
    (of_found : ∀ c, Has found c → Blocks p c e) : Blocks p c e := by
  fun_induction addRunsOn built low high bases found fuel with
  | case1 | case2 => exact of_found c h
  | case3 bases found fuel _ next _ ih =>
    have of_next : ∀ x, Has next x → Blocks p x e := by
      intro x hx
      have on := links.on_parent x (has_and.1 hx).1
      have base := has_childrenOf (has_and.1 hx).2
      rcases of_bases _ base with ⟨y, over, h⟩ | h
      · exact ⟨y, .more on over, h⟩
      · exact ⟨_, .one on, h⟩
    exact ih h (fun d h => .inl (of_next d h)) fun c h => (has_or.1 h).elim (of_found c) (of_next c)

theorem Links.blockersOf (links : Links deal dealt built low high p)
    (h : Has (blockersOf deal dealt built low high e) c) : Blocks p c e := by
  have as_dealt := fun c (h : Has (word deal.blockers e &&& dealt) c) =>
    links.as_dealt c e (has_and.1 h).2 (links.valid.blockers c e (has_and.1 h).1)
  exact links.runs_block h (fun d h => (has_or.1 h).imp (as_dealt d) has_andLower) as_dealt

theorem suitBlockers_subset (h : Has (suitBlockers deal dealt built low high cards suit) c) :
    Has cards c := by
  unfold suitBlockers at h; grind

theorem Links.suitBlockers (links : Links deal dealt built low high p) (mem : Has cards e)
    (of_suit : Has suit e) (h : Has (suitBlockers deal dealt built low high cards suit) c) :
    Blocks p c e := by
  have own := has_and.2 ⟨mem, of_suit⟩
  simp only [FreeCell.suitBlockers] at h
  split at h
  · simp_all
  split at h
  · have := has_andHigher (isSubset_iff.1 ‹_› e own)
    obtain ⟨d, over, _, _⟩ := links.blockersOf (has_and.1 h).2
    exact ⟨d, over, by omega, by omega⟩
  · simp at h

theorem Stands.doomed (stands : Stands deal s p) (h : Has (s.doomed deal) c) : Blocks p c c := by
  have links := stands.links
  rcases has_unionOver h with h | ⟨base, h⟩ <;> rw [has_and] at h
  · exact links.as_dealt c c h.1 (links.valid.doomed c h.2)
  · refine links.runs_block h.1 (fun d mem => .inl ?_) (by simp)
    obtain rfl := (has_only.1 (has_and.1 mem).1).1
    exact links.as_dealt d c (has_and.1 mem).2 h.2

/-! ## Right answers -/

section
variable (deal : Deal) (dealt built low high : Cards)

/-- In each position with these links, at least `payers` of the cards pay. -/
def Right (cards : Cards) (payers : Nat) : Prop :=
  ∀ p, Links deal dealt built low high p → MustPay p (Has cards) payers

/-- The same, in the orders in which all of `paying` pay. -/
def RightGiven (cards paying : Cards) (payers : Nat) : Prop :=
  ∀ p time, Links deal dealt built low high p → Rising p time →
    (∀ c, Has paying c → Pays p time c) → payers ≤ howMany fun c => Has cards c ∧ Pays p time c

def Cache.Ok (cache : Cache) : Prop :=
  ∀ i, Right deal (word cache (6 * i + 1)) (word cache (6 * i + 2)) (word cache (6 * i + 3))
    (word cache (6 * i + 4)) (word cache (6 * i)) (cache.getD (6 * i + 5) 0)

/-- The answer is right, and so is the cache that comes with it. -/
def GoodAnswer (cards : Cards) (answer : Nat × Cache) : Prop :=
  Right deal dealt built low high cards answer.1 ∧ Cache.Ok deal answer.2

def GoodRecursion (recurse : Recursion) : Prop :=
  ∀ cards cache, Cache.Ok deal cache →
    GoodAnswer deal dealt built low high cards (recurse cards cache)
end

theorem Right.zero : Right deal dealt built low high cards 0 := fun _ _ _ _ => Nat.zero_le _

theorem RightGiven.mono (h : RightGiven deal dealt built low high cards paying payers)
    (le : fewer ≤ payers) : RightGiven deal dealt built low high cards paying fewer :=
  fun p time links rising pay => Nat.le_trans le (h p time links rising pay)

/-! ## Trying each suit -/

theorem tryPaying_ok (good : GoodRecursion deal dealt built low high recurse)
    (subset : ∀ c, Has paying c → Has cards c) {best : Nat × Cache} (ok : best.2.Ok deal)
    (result : tryPaying recurse cards paying skip best = next) :
    next.2.Ok deal ∧ next.1 ≤ best.1 ∧
      (skip = false → RightGiven deal dealt built low high cards paying next.1) := by
  have sum : ∀ rest, Right deal dealt built low high (cards &&& ~~~paying) rest →
      RightGiven deal dealt built low high cards paying (size paying + rest) := by
    intro rest right p time links rising pay
    refine Nat.le_trans (Nat.add_le_add (size_le paying) (right p links time rising))
      (howMany_add_le ?_)
    clear result good right; grind
  have ⟨right, ok'⟩ := good (cards &&& ~~~paying) best.2 ok
  subst result; unfold tryPaying; split
  · exact ⟨ok, Nat.le_refl _, fun _ => (sum 0 .zero).mono (by simp_all)⟩
  · exact ⟨ok', Nat.min_le_left .., fun _ => (sum _ right).mono (Nat.min_le_right ..)⟩

theorem branch_ok (good : GoodRecursion deal dealt built low high recurse)
    (ok : Cache.Ok deal cache) (subset : ∀ b ∈ [b0, b1, b2, b3], ∀ c, Has b c → Has cards c) :
    (branch recurse cards b0 b1 b2 b3 cache).2.Ok deal ∧ ∀ b ∈ [b0, b1, b2, b3],
      RightGiven deal dealt built low high cards b (branch recurse cards b0 b1 b2 b3 cache).1 := by
  unfold branch; extract_lets least c0 c1 c2 c3
  have part : ∀ b ∈ [b0, b1, b2, b3], ∀ c, Has (b &&& least b) c → Has cards c :=
    fun b mem c h => subset b mem c (has_and.1 h).1
  generalize e0 : tryPaying recurse cards c0 false (64, cache) = r0
  generalize e1 : tryPaying recurse cards c1 _ r0 = r1
  generalize e2 : tryPaying recurse cards c2 _ r1 = r2
  generalize e3 : tryPaying recurse cards c3 _ r2 = r3
  obtain ⟨ok, _, g0⟩ := tryPaying_ok good (paying := c0) (part b0 (by simp)) ok e0
  obtain ⟨ok, _, g1⟩ := tryPaying_ok good (paying := c1) (part b1 (by simp)) ok e1
  obtain ⟨ok, _, g2⟩ := tryPaying_ok good (paying := c2) (part b2 (by simp)) ok e2
  obtain ⟨ok, _, g3⟩ := tryPaying_ok good (paying := c3) (part b3 (by simp)) ok e3
  have g0 := (g0 rfl).mono (fewer := r3.1) (by omega)
  have g1 := fun h => (g1 h).mono (fewer := r3.1) (by omega)
  have g2 := fun h => (g2 h).mono (fewer := r3.1) (by omega)
  -- A set is skipped only if it equals an earlier one.
  have all : ∀ c ∈ [c0, c1, c2, c3], RightGiven deal dealt built low high cards c r3.1 := by
    clear e0 e1 e2 e3 part subset good; clear_value c0 c1 c2 c3
    have g1 : RightGiven deal dealt built low high cards c1 r3.1 := by by_cases c1 = c0 <;> simp_all
    have g2 : RightGiven deal dealt built low high cards c2 r3.1 := by
      by_cases c2 = c0 <;> by_cases c2 = c1 <;> simp_all
    have g3 : RightGiven deal dealt built low high cards c3 r3.1 := by
      by_cases c3 = c0 <;> by_cases c3 = c1 <;> by_cases c3 = c2 <;> simp_all
    simp [g0, g1, g2, g3]
  refine ⟨ok, fun b mem p time links rising pay =>
    all (b &&& least b) ?_ p time links rising fun c h => pay c (has_and.1 h).1⟩
  exact List.mem_map_of_mem (f := fun b => b &&& least b) mem

theorem Right.of_suits (nonempty : ¬ cards = 0)
    (h : ∀ b ∈ [clubs, diamonds, hearts, spades].map (suitBlockers deal dealt built low high cards),
      RightGiven deal dealt built low high cards b payers) :
    Right deal dealt built low high cards payers := by
  intro p links time rising
  let suits := [clubs, diamonds, hearts, spades]
  have own : ∀ e < 64, suits.getD (e % 4) 0 ∈ suits ∧ Has (suits.getD (e % 4) 0) e := by
    decide +kernel
  obtain ⟨x, hx⟩ : ∃ x, Has cards x := by simpa [eq_zero] using nonempty
  obtain ⟨e, he, pay⟩ := some_suit_pays rising (Has cards)
    (fun suit => Has (suitBlockers deal dealt built low high cards (suits.getD suit 0)))
    (fun e c mem h => ⟨suitBlockers_subset h, links.suitBlockers mem (own e mem.lt).2 h⟩) hx
  exact h _ (List.mem_map_of_mem (own e he.lt).1) p time links rising pay

theorem workOut_ok (good : GoodRecursion deal dealt built low high recurse) (nonempty : ¬ cards = 0)
    (ok : Cache.Ok deal cache) :
    GoodAnswer deal dealt built low high cards
      (workOut recurse deal dealt built low high cards kept cache) := by
  unfold workOut; split
  · exact (good _ cache ok).imp_left fun h p links => (h p links).mono fun _ h => (has_and.1 h).1
  · refine (branch_ok good ok ?_).symm.imp_left (.of_suits nonempty)
    simp only [List.forall_mem_cons]
    exact ⟨fun _ => suitBlockers_subset, fun _ => suitBlockers_subset,
      fun _ => suitBlockers_subset, fun _ => suitBlockers_subset, by simp⟩

/-! ## The cache -/

theorem Cache.Ok.empty : Cache.Ok deal (Array.replicate n 0) := fun i => by
  have : (Array.replicate n 0).getD (6 * i + 5) 0 = 0 := by
    rw [Array.getD_eq_getD_getElem?]; grind
  rw [this]; exact .zero

theorem Cache.Ok.store (ok : Cache.Ok deal cache)
    (right : Right deal dealt built low high cards payers) :
    (Cache.store cache i dealt built low high cards payers).Ok deal := by
  intro j
  simp only [Cache.store, word, Array.getD_eq_getD_getElem?]
  by_cases same : i = j
  · subst same
    by_cases inside : 6 * i + 5 < cache.size
    · simpa (disch := omega) [Array.getElem?_setIfInBounds, if_pos] using right
    · rw [Array.getElem?_eq_none (i := 6 * i + 5) (by simp; omega)]; exact .zero
  · simpa (disch := omega) only [Array.getElem?_setIfInBounds_ne, word,
      Array.getD_eq_getD_getElem?] using ok j

theorem cached_ok (ok : Cache.Ok deal cache)
    (good : GoodAnswer deal dealt built low high cards (work cache)) :
    GoodAnswer deal dealt built low high cards
      (cached work dealt built low high cards i cache) := by
  unfold cached; split
  · rename_i found
    simp only [Bool.and_eq_true, beq_iff_eq] at found
    exact ⟨by simpa only [found] using ok i, ok⟩
  · refine ⟨good.1, ?_⟩
    dsimp only; exact Cache.Ok.store good.2 good.1

/-! ## The whole bound -/

theorem GoodAnswer.untrim
    (h : GoodAnswer deal (dealt &&& kept) (built &&& kept) (low &&& kept) (high &&& kept) cards
      answer) : GoodAnswer deal dealt built low high cards answer :=
  ⟨fun p links => h.1 p (links.trim kept), h.2⟩

theorem fewestPayers_ok (deal fuel) : ∀ dealt built low high,
    GoodRecursion deal dealt built low high (fewestPayers deal fuel dealt built low high) := by
  induction fuel with
  | zero => exact fun _ _ _ _ _ _ ok => ⟨.zero, ok⟩
  | succ fuel ih =>
    intro dealt built low high cards cache ok
    rw [fewestPayers]; split
    · exact ⟨.zero, ok⟩
    · exact (cached_ok ok (workOut_ok (ih _ _ _ _) ‹_› ok)).untrim

/-- The answer has a right cache, and a bound for the cards `among` of the state. -/
def Bounds (deal : Deal) (s : State) (among : Cards) (answer : Nat × Cache) : Prop :=
  answer.2.Ok deal ∧ ∀ p, Stands deal s p → MustPay p (Has among) answer.1

theorem addPayers_ok {s : State} {doubtful : Cards}
    (blocks : ∀ p c, Stands deal s p → Has doomed c → Blocks p c c)
    (good : GoodAnswer deal s.dealt s.built s.low s.high
      (doubtful &&& among &&& ~~~doomed) answer) :
    Bounds deal s among (addPayers (size (doomed &&& among)) answer) := by
  refine ⟨good.2, fun p stands time rising => ?_⟩
  have pay : ∀ c, Has doomed c → Pays p time c := fun c h =>
    (blocks p c stands h).pays rising (blocks p c stands h).inPlay (Nat.le_refl _)
  refine Nat.le_trans (Nat.add_le_add (size_le _) (good.1 p stands.links time rising))
    (howMany_add_le ?_)
  clear good blocks; grind

theorem State.bound_ok (s : State) (among) (ok : Cache.Ok deal cache) :
    Bounds deal s among (s.bound deal (s.doomed deal) among cache) :=
  addPayers_ok (fun _ _ stands => stands.doomed) (fewestPayers_ok deal 128 _ _ _ _ _ cache ok)

/-- Where the checker does without the bound, it takes 0. -/
theorem State.bound_or_zero_ok (s : State) (among) (wanted : Bool) (ok : Cache.Ok deal cache) :
    Bounds deal s among
      (if wanted then s.bound deal (s.doomed deal) among cache else (0, cache)) := by
  split
  · exact s.bound_ok among ok
  · exact ⟨ok, fun _ _ _ _ => Nat.zero_le _⟩

end FreeCell
