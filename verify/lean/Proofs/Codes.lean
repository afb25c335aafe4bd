import Checker.Codes
import Proofs.State
import Proofs.Twins
/-! # A move from codes leads to codes that allow the position after that move -/
namespace FreeCell

/-- `p` is one of the positions that the codes `s` stand for. -/
structure Allows (deal : Deal) (s : Codes) (p : Position) : Prop where
  valid : deal.Valid
  twins : deal.game.build ≠ .rank
  wf : WellFormed p
  inPlay : ∀ c, Has s.inPlay c ↔ p c ≠ .home
  floor : ∀ c, Has s.floor c → p c = .floor
  cell : ∀ c, Has s.cell c → p c = .cell
  dealt : ∀ c, Has s.dealt c → p c ≠ .home ∧ ∀ d, Has (word deal.under c) d ↔ p c = .on d
  built : ∀ c, Has s.on1 c ∨ Has s.on2 c →
    (Has s.on1 c ∧ p c = .on (parent1 deal.inSuit c)) ∨ (Has s.on2 c ∧ p c = .on (parent2 c))
  on_cards : ∀ c d, p c = .on d → Has s.dealt c ∨ Has s.on1 c ∨ Has s.on2 c
  buried : ∀ d, Has s.buried d ↔ ∃ c, Has s.dealt c ∧ p c = .on d

theorem Fits.parent {deal : Deal} (fits : Fits deal.game c d) (twins : deal.game.build ≠ .rank)
    (deck : d < 52) : d = parent1 deal.inSuit c ∨ (deal.inSuit = false ∧ d = parent2 c) := by
  have := fits.twins deck
  unfold Deal.inSuit; cases build : deal.game.build <;> simp_all

theorem Allows.start {game : Game} (twins : game.build ≠ .rank) (wf : WellFormed p) :
    Allows (Deal.of game p) (Codes.of (Deal.of game p) p) p := by
  have stands := Stands.start (game := game) wf
  refine ⟨stands.links.valid, twins, wf, stands.inPlay, stands.floor, stands.cell, stands.dealt,
    fun c => ?_, fun c d on => (stands.on_cards c d on).imp_right fun built => ?_,
    fun d => State.has_buried wf⟩
  · simp only [Codes.of, has_cardsWhere]; clear stands; grind
  · obtain ⟨deck, fits⟩ : c < 52 ∧ Fits game c d := by simpa [State.of, has_cardsOn, on] using built
    have := Fits.parent (deal := Deal.of game p) fits twins (wf.in_deck d (wf.below_in_play c d on))
    simp only [Codes.of, has_cardsWhere]; clear stands built; grind

theorem Allows.within (allows : Allows deal s p) (h : s.within t) : Allows deal t p := by
  simp only [Codes.within, Bool.and_eq_true, beq_iff_eq, isSubset_iff] at h
  obtain ⟨⟨⟨⟨⟨⟨⟨same_dealt, same_floor⟩, same_cell⟩, same_inPlay⟩, same_buried⟩,
    same_built⟩, _⟩, _⟩ := h
  refine ⟨allows.valid, allows.twins, allows.wf, same_inPlay ▸ allows.inPlay,
    same_floor ▸ allows.floor, same_cell ▸ allows.cell, same_dealt ▸ allows.dealt, fun c => ?_,
    fun c d => ?_, same_buried ▸ same_dealt ▸ allows.buried⟩
  · have := allows.built c
    have : Has s.built c ↔ Has t.built c := by rw [same_built]
    simp only [Codes.built, has_or] at this; clear same_built; grind
  · have := allows.on_cards c d; clear same_built; grind

/-! ## Free cards -/

theorem Allows.surelyFree (allows : Allows deal s p) (h : Has (s.surelyFree deal) d) :
    Free p d := by
  simp only [Codes.surelyFree, has_and, has_not, has_or, has_parents1, has_parents2,
    allows.inPlay, allows.buried] at h
  refine ⟨h.1, fun c on => ?_⟩
  have := allows.on_cards c d on; have := allows.built c; grind

theorem Allows.maybeFree (allows : Allows deal s p) (free : Free p d) :
    Has (s.maybeFree deal) d := by
  have := allows.wf.in_deck d free.1
  obtain ⟨inPlay, bare⟩ := free
  simp only [Codes.maybeFree, has_and, has_not, has_or, has_parents1, has_parents2,
    allows.inPlay, allows.buried, not_or]
  refine ⟨inPlay, by omega, ⟨⟨by grind, ?_⟩, ?_⟩, ?_⟩
  · rintro ⟨_, c, _, _⟩; have := allows.built c; grind
  · rintro ⟨_, c, _, _⟩; have := allows.built c; grind
  · -- If `d` were free, its two children would both lie on its twin.
    split
    · simp
    simp only [Codes.built, has_and, has_parents1, has_parents2, has_or]
    rintro ⟨⟨_, x, hx, dx⟩, _, y, hy, dy⟩
    have inSuit : deal.inSuit = false := by simpa using ‹¬ deal.inSuit = true›
    have on_x : p x = .on (parent2 x) := by have := allows.built x hx; grind
    have on_y : p y = .on (parent1 false y) := by have := allows.built y hy; grind
    have := parents_eq (allows.wf.in_deck x (by simp [on_x]))
    have := parents_eq (allows.wf.in_deck y (by simp [on_y]))
    have twin : parent2 x = parent1 false y := by omega
    have := allows.wf.one_on_each x y _ (twin ▸ on_x) on_y
    omega

/-! ## Moves -/

theorem Allows.keepOff (allows : Allows deal s p) (free : Free p d) :
    Allows deal (s.keepOff deal d) p := by
  have still : ∀ c, Has s.on1 c ∨ Has s.on2 c →
      (Has (s.keepOff deal d).on1 c ∧ p c = .on (parent1 deal.inSuit c)) ∨
      (Has (s.keepOff deal d).on2 c ∧ p c = .on (parent2 c)) := by
    intro c built
    refine (allows.built c built).imp (fun ⟨h, on⟩ => ⟨?_, on⟩) (fun ⟨h, on⟩ => ⟨?_, on⟩) <;>
      refine has_and.2 ⟨h, has_not.2 ⟨h.lt, fun child => free.2 c ?_⟩⟩
    · rw [on, (has_only.1 (has_children1 child)).1]
    · rw [on, (has_only.1 (has_children2 child)).1]
  exact ⟨allows.valid, allows.twins, allows.wf, allows.inPlay, allows.floor, allows.cell,
    allows.dealt, fun c h => still c (h.imp (has_and.1 · |>.1) (has_and.1 · |>.1)),
    fun c e on => (allows.on_cards c e on).imp_right fun h => (still c h).imp (·.1) (·.1),
    allows.buried⟩

theorem Allows.remove (allows : Allows deal s p) (free : Free p c) :
    Allows deal (s.remove deal c) (p.set c .home) := by
  have deck := allows.wf.in_deck c free.1
  refine ⟨allows.valid, allows.twins, allows.wf.set free (by simp), ?_, ?_, ?_, ?_, ?_, ?_,
      fun d => ?_⟩ <;>
    simp only [Codes.remove, has_without deck]
  · have := allows.inPlay; grind
  · have := allows.floor; grind
  · have := allows.cell; grind
  · have := allows.dealt; grind
  · have := allows.built; grind
  · have := allows.on_cards; grind
  · exact has_buried_after_removal allows.wf (allows.dealt c) allows.buried

theorem Allows.put {first second onFloor inCell : Bool} (allows : Allows deal s p)
    (off : p c = .home) (deck : c < 52) (target : ∀ d, t = .on d → Free p d ∧ (first ∨ second))
    (detour : t ≠ .home) (to_floor : onFloor → t = .floor) (to_cell : inCell → t = .cell)
    (to_parent : first ∨ second →
      (first ∧ t = .on (parent1 deal.inSuit c)) ∨ (second ∧ t = .on (parent2 c))) :
    Allows deal (s.put c first second onFloor inCell) (p.set c t) := by
  have added : ∀ (allowed : Bool) cards x,
      Has (if allowed then cards ||| only c else cards) x ↔ Has cards x ∨ (allowed ∧ x = c) := by
    clear target to_parent; grind
  refine ⟨allows.valid, allows.twins, allows.wf.add off deck (target · · |>.1), fun x => ?_,
    fun x => ?_, fun x => ?_, fun x => ?_, fun x => ?_, fun x d => ?_, fun d => ?_⟩ <;>
    simp only [Codes.put, added] <;> clear added
  · have := allows.inPlay x; grind
  · have := allows.floor x; grind
  · have := allows.cell x; grind
  · have := allows.dealt x; grind
  · have := allows.built x; grind
  · have := allows.on_cards x d; grind
  · rw [allows.buried]
    exact exists_congr fun x => by have := allows.dealt x; grind

/-- The checker overlooks no card that another may legally go on. -/
theorem Allows.finds_parent (allows : Allows deal s p) (legal : Legal deal.game p c (.on d)) :
    has (s.maybeFree deal &&& ~~~s.cell) d ∧
      (d = parent1 deal.inSuit c ∨ (deal.inSuit = false ∧ d = parent2 c)) := by
  obtain ⟨free, not_cell, fits⟩ := legal
  have maybe := allows.maybeFree free
  exact ⟨has_iff.2 (has_and.2 ⟨maybe, has_not.2 ⟨maybe.lt, fun h => not_cell (allows.cell d h)⟩⟩),
    fits.parent allows.twins (allows.wf.in_deck d free.1)⟩

theorem Allows.build (allows : Allows deal s p) (off : p c = .home) (deck : c < 52)
    (legal : Legal deal.game p c (.on d)) : Allows deal (s.build deal c) (p.set c (.on d)) := by
  unfold Codes.build; extract_lets targets first second
  have parent : (first ∧ d = parent1 deal.inSuit c) ∨ (second ∧ d = parent2 c) := by
    obtain ⟨target, rfl | ⟨colours, rfl⟩⟩ := allows.finds_parent legal
    · exact .inl ⟨target, rfl⟩
    · exact .inr ⟨Bool.and_eq_true_iff.2 ⟨by simp [colours], target⟩, rfl⟩
  have free := legal.1
  clear_value first second; clear targets
  split
  · exact allows.put off deck (by grind) nofun nofun nofun (by grind)
  · rw [show (if first then parent1 deal.inSuit c else parent2 c) = d by grind]
    exact (allows.keepOff free).put off deck (by grind) nofun nofun nofun (by grind)

/-- A move from one parent to the other, when both are allowed, stays within the same codes. -/
theorem Allows.same_codes (allows : Allows deal s p) (free : Free p c)
    (legal : Legal deal.game p c (.on d)) (old : ¬ s.hasNewParent deal c) :
    Allows deal s (p.set c (.on d)) := by
  have allowed : ¬ Has s.dealt c ∧
      ((Has s.on1 c ∧ d = parent1 deal.inSuit c) ∨ (Has s.on2 c ∧ d = parent2 c)) := by
    have found := allows.finds_parent legal
    simp only [Codes.hasNewParent] at old
    generalize s.maybeFree deal &&& ~~~s.cell = targets at old found
    grind
  have := allows.built c
  refine ⟨allows.valid, allows.twins, allows.wf.move free legal, fun x => ?_, fun x => ?_,
    fun x => ?_, fun x => ?_, fun x => ?_, fun x e => ?_, fun e => ?_⟩ <;> clear old
  · have := allows.inPlay x; grind
  · have := allows.floor x; grind
  · have := allows.cell x; grind
  · have := allows.dealt x; grind
  · have := allows.built x; grind
  · have := allows.on_cards x e; grind
  · rw [allows.buried]; exact exists_congr fun x => by grind

/-- No move is missed: the position after it is allowed by `s`, or by a result that is tested. -/
theorem Allows.move (allows : Allows deal s p) (free : Free p c) (legal : Legal deal.game p c t)
    (h : s.allMovesOf deal test c) :
    ∃ next, (next = s ∨ test next) ∧ Allows deal next (p.set c t) := by
  unfold Codes.allMovesOf at h; extract_lets lifted at h
  have held : Allows deal lifted (p.set c .home) := (allows.keepOff free).remove free
  have deck := allows.wf.in_deck c free.1
  have off : p.set c .home c = .home := by simp [Position.set]
  have from_held : p.set c t = (p.set c .home).set c t := by funext x; grind
  simp only [Bool.and_eq_true, Bool.or_eq_true, Bool.not_eq_true', ← Bool.not_eq_true,
    ← Decidable.imp_iff_not_or] at h
  obtain ⟨⟨⟨to_home, to_cell⟩, to_floor⟩, to_parent⟩ := h
  cases t with
  | home => exact ⟨_, .inr (to_home (has_iff.2 (has_due allows.inPlay deck legal))), held⟩
  | cell =>
    exact ⟨_, .inr (to_cell (Deal.cellFor_of_legal allows.cell legal)),
      from_held ▸ held.put off deck nofun nofun nofun (fun _ => rfl) (by simp)⟩
  | floor =>
    exact ⟨_, .inr (to_floor (allows.valid.floorFor_of_legal allows.floor deck legal)),
      from_held ▸ held.put off deck nofun nofun (fun _ => rfl) nofun (by simp)⟩
  | on d =>
    by_cases new : s.hasNewParent deal c
    · exact ⟨_, .inr (to_parent new),
        from_held ▸ held.build off deck (legal.after_removal allows.wf free)⟩
    · exact ⟨s, .inl rfl, allows.same_codes free legal new⟩

/-- `settle` makes only safe moves, so it is enough to cover where it ends. -/
theorem Allows.settle (allows : Allows deal s p)
    (h : ∀ q, Allows deal (s.settle deal) q → Covered deal.game Member Enough q count) :
    Covered deal.game Member Enough p count := by
  unfold Codes.settle at h
  generalize s.surelyReady deal = untried, 512 = fuel at h
  induction fuel generalizing s p untried with
  | zero => exact h p allows
  | succ _ ih =>
    simp only [Codes.sendSafeCards] at h
    split at h
    · exact h p allows
    split at h
    · rename_i test
      simp only [Bool.and_eq_true, has_iff, beq_iff_eq, eq_zero, has_and, allows.inPlay] at test
      have free := allows.surelyFree test.1
      have safe := allows.valid.safe free (allows.wf.in_deck _ free.1) (by simpa using test.2)
      exact .safe safe (ih (allows.remove free) _ h)
    · exact ih allows _ h

end FreeCell
