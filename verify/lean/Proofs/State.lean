import Checker.State
import Proofs.Cards
import Proofs.Closed
/-! # The checker's states and moves stand for positions and their moves -/
namespace FreeCell

/-! ## The tables -/

/-- What the tables mean that does not depend on the position. -/
structure Deal.Valid (deal : Deal) : Prop where
  fillers : ∀ c < 52, Fills deal.game c → Has deal.fillers c
  parents : ∀ c d, d < 52 → Fits deal.game c d → Has (word deal.parents c) d
  needs : ∀ c < 52, ∀ x ∈ followers deal.game c, ∀ d < x, d % 4 = x % 4 → Has (word deal.needs c) d
  blockers : ∀ c e, Has (word deal.blockers e) c → Has (word deal.blocked c) e
  doomed : ∀ c, Has deal.doomed c → Has (word deal.blocked c) c

theorem Deal.of_valid {game : Game} : (Deal.of game p).Valid := by
  refine ⟨?_, fun c d _ fits => ?_, fun c _ x mem d _ _ => ?_, ?_, ?_⟩
  · simp +contextual [Deal.of]
  · have fits : Fits game c d := fits
    have := fits.1; simp [Deal.of, fits]; omega
  · have : x ≤ c := by simp [followers] at mem; grind
    simp only [Deal.of, has_tabulate, has_cardsWhere, List.any_eq_true]
    exact ⟨by omega, by omega, x, mem, by simp [*]⟩
  · simp +contextual [Deal.of]
  · simp +contextual [Deal.of]

/-- A free card is safe if the cards that the table names are home. -/
theorem Deal.Valid.safe {deal : Deal} (valid : deal.Valid) (free : Free p c) (deck : c < 52)
    (home : ∀ d, Has (word deal.needs c) d → p d = .home) : Safe deal.game p c := by
  have due : ∀ x ∈ followers deal.game c, Due p x :=
    fun x mem d lower suit => home d (valid.needs c deck x mem d lower suit)
  have lower : ∀ {x y}, Fits deal.game x y → x < y := fun fits => by have := fits.1; omega
  refine ⟨free, due c ?_, fun x xc => ⟨due x ?_, fun y yx => due y ?_⟩⟩ <;> simp [followers]
  · exact .inr (.inl ⟨lower xc, xc⟩)
  · exact .inr (.inr ⟨x, ⟨lower xc, xc⟩, lower yx, yx⟩)

theorem Deal.cellFor_of_legal {deal : Deal} (in_cells : ∀ c, Has cards c → p c = .cell)
    (legal : Legal deal.game p c .cell) : deal.cellFor cards c := by
  have := Nat.le_trans (size_le _) (howMany_mono in_cells); have := in_cells c
  simp only [Legal] at legal; grind [Deal.cellFor]

theorem Deal.Valid.floorFor_of_legal {deal : Deal} (valid : deal.Valid)
    (on_floors : ∀ c, Has cards c → p c = .floor) (deck : c < 52)
    (legal : Legal deal.game p c .floor) : deal.floorFor cards c := by
  have := Nat.le_trans (size_le _) (howMany_mono on_floors); have := on_floors c
  have := valid.fillers c deck legal.2.2
  simp only [Legal] at legal; grind [Deal.floorFor]

/-! ## States -/

/-- All that the bound uses of a position. It stays true if the four sets shrink. -/
structure Links (deal : Deal) (dealt built low high : Cards) (p : Position) : Prop where
  valid : deal.Valid
  as_dealt : ∀ c e, Has dealt c → Has (word deal.blocked c) e → Blocks p c e
  on_parent : ∀ c, Has built c → p c = .on (parentOf low high c)

/-- The state `s` stands for the position `p`. -/
structure Stands (deal : Deal) (s : State) (p : Position) : Prop where
  wf : WellFormed p
  links : Links deal s.dealt s.built s.low s.high p
  dealt : ∀ c, Has s.dealt c → p c ≠ .home ∧ ∀ d, Has (word deal.under c) d ↔ p c = .on d
  on_cards : ∀ c d, p c = .on d → Has s.dealt c ∨ Has s.built c
  floor : ∀ c, Has s.floor c → p c = .floor
  cell : ∀ c, Has s.cell c → p c = .cell
  inPlay : ∀ c, Has s.inPlay c ↔ p c ≠ .home
  free : ∀ c, Has s.free c ↔ Free p c

theorem blockedBy_sound (h : Has (blockedBy p c fuel) e) : Blocks p c e := by
  fun_induction blockedBy p c fuel with
  | case1 | case3 => simp at h
  | case2 c fuel d on ih =>
    rcases has_or.1 h with h | h
    · exact ⟨d, .one on, has_andHigher h⟩
    · exact (ih h).imp fun _ => And.imp_left (.more on)

theorem has_cardsOn : Has (cardsOn p test) c ↔ c < 52 ∧ ∃ d, p c = .on d ∧ test c d = true := by
  rw [cardsOn, has_cardsWhere]; cases p c <;> simp

/-- The two bits in which the suits differ name the parent. -/
theorem parentOf_eq (deck : c < 52) (next : d / 4 = c / 4 + 1) (in_low : Has low c ↔ differLow c d)
    (in_high : Has high c ↔ differHigh c d) : parentOf low high c = d := by
  have : ∀ c < 52, ∀ d < 56, d / 4 = c / 4 + 1 →
      (c + 4) ^^^ (if differLow c d then 1 else 0) ^^^ (if differHigh c d then 2 else 0) = d := by
    decide +kernel
  simpa only [parentOf, has_iff, in_low, in_high] using this c deck d (by omega) next

theorem Stands.start (wf : WellFormed p) : Stands (Deal.of game p) (State.of game p) p := by
  have deck := wf.in_deck
  refine ⟨wf, ⟨Deal.of_valid, ?_, ?_⟩, ?_, ?_, ?_, ?_, ?_, ?_⟩ <;>
    simp only [Deal.of, State.of, has_tabulate, has_cardsWhere, has_cardsOn]
  · exact fun _ _ _ h => blockedBy_sound h.2
  · intro c ⟨lt, d, on, fits⟩
    have fits : Fits game c d := of_decide_eq_true fits
    rw [on, parentOf_eq lt fits.1] <;> simp [has_cardsOn, lt, on, fits]
  · intro c; have := wf.below_in_play c; cases h : p c <;> grind
  · intro c d h; have := deck c; simp [h]; grind
  · simp
  · simp
  · grind
  · intro c; simp [Free]; grind

theorem State.has_buried {s : State} (wf : WellFormed p) :
    Has (s.buried p) d ↔ ∃ c, Has s.dealt c ∧ p c = .on d := by
  have := wf.in_deck; have := wf.below_in_play
  simp [State.buried]; grind

theorem Stands.under (stands : Stands deal s p) : Has (s.under deal c) d ↔ p c = .on d := by
  have := stands.dealt c; have := stands.on_cards c d; have := stands.links.on_parent c
  have := stands.wf.below_in_play c d; have := stands.wf.in_deck d
  unfold State.under; grind

/-! ## Moves -/

/-- Removing a free card frees the card that it lay on, and no other. -/
theorem Free.after_removal (wf : WellFormed p) (free : Free p c) :
    Free (p.set c .home) x ↔ (Free p x ∧ x ≠ c) ∨ p c = .on x := by
  have := wf.below_in_play c x; have := wf.one_on_each c
  refine ⟨fun h => (Classical.em (p c = .on x)).symm.imp_left fun _ => ⟨⟨?_, fun y => ?_⟩, ?_⟩, ?_⟩
  · grind [Free]
  · have := h.2 y; grind
  · grind [Free]
  · grind [Free]

theorem Legal.after_removal (legal : Legal game p c (.on d)) (wf : WellFormed p) (free : Free p c) :
    Legal game (p.set c .home) c (.on d) := by
  have other : d ≠ c := by have := legal.2.2.1; omega
  exact ⟨(Free.after_removal wf free).2 (.inl ⟨legal.1, other⟩),
    by simpa [Position.set, other] using legal.2.1, legal.2.2⟩

/-- Removing a card that lay as dealt unburies the card under it, and no other. -/
theorem has_buried_after_removal {deal : Deal} (wf : WellFormed p)
    (under : Has dealt c → p c ≠ .home ∧ ∀ d, Has (word deal.under c) d ↔ p c = .on d)
    (before : ∀ d, Has buried d ↔ ∃ c, Has dealt c ∧ p c = .on d) :
    Has (buried &&& ~~~(if has dealt c then word deal.under c else 0)) d ↔
      ∃ x, (Has dealt x ∧ x ≠ c) ∧ p.set c .home x = .on d := by
  have := @Has.lt buried d; have := wf.one_on_each c
  replace before := before d
  constructor
  · intro h
    obtain ⟨x, _, _⟩ := before.1 (has_and.1 h).1
    exact ⟨x, by grind⟩
  · rintro ⟨x, _, _⟩
    have := before.2 ⟨x, by grind⟩
    clear before; grind

theorem Stands.remove (stands : Stands deal s p) (free : Free p c) :
    Stands deal (s.remove deal c) (p.set c .home) := by
  have deck := stands.wf.in_deck c free.1
  refine ⟨stands.wf.set free (by simp), ⟨stands.links.valid, ?_, ?_⟩, ?_, ?_, ?_, ?_, ?_, ?_⟩ <;>
    simp only [State.remove, has_without deck, has_or, stands.under]
  · intro x e h blocked
    exact (stands.links.as_dealt x e h.1 blocked).imp fun _ => And.imp_left (·.set free _ h.2)
  · intro x ⟨built, other⟩
    rw [parentOf_congr (low := s.low) (high := s.high)]
    · simpa [Position.set, other] using stands.links.on_parent x built
    all_goals rw [has_without deck, and_iff_left other]
  · have := stands.dealt; grind
  · have := stands.on_cards; grind
  · have := stands.floor; grind
  · have := stands.cell; grind
  · have := stands.inPlay; grind
  · intro x; rw [stands.free, Free.after_removal stands.wf free]

/-- Putting down a card that has been removed, in whichever of the three ways. -/
theorem Stands.put {s' : State} (stands : Stands deal s p) (off : p c = .home) (deck : c < 52)
    (target : ∀ d, t = .on d → Free p d) (detour : t ≠ .home) (dealt : s'.dealt = s.dealt)
    (built : ∀ x, Has s'.built x ↔ Has s.built x ∨ (x = c ∧ t ≠ .floor ∧ t ≠ .cell))
    (old_parents : ∀ x, x ≠ c → parentOf s'.low s'.high x = parentOf s.low s.high x)
    (new_parent : t ≠ .floor → t ≠ .cell → t = .on (parentOf s'.low s'.high c))
    (floor : ∀ x, Has s'.floor x → Has s.floor x ∨ x = c ∧ t = .floor)
    (cell : ∀ x, Has s'.cell x → Has s.cell x ∨ x = c ∧ t = .cell)
    (inPlay : ∀ x, Has s'.inPlay x ↔ Has s.inPlay x ∨ x = c)
    (free : ∀ x, Has s'.free x ↔ (Has s.free x ∨ x = c) ∧ t ≠ .on x) :
    Stands deal s' (p.set c t) := by
  refine ⟨?_, ⟨stands.links.valid, fun x e h blocked => ?_, fun x => ?_⟩,
    fun x => ?_, fun x d => ?_, fun x => ?_, fun x => ?_, fun x => ?_, fun x => ?_⟩
  · exact stands.wf.add off deck target
  · exact (stands.links.as_dealt x e (dealt ▸ h) blocked).imp fun _ => And.imp_left (·.add off _)
  · have := stands.links.on_parent x; have := built x; have := old_parents x; grind
  · have := stands.dealt x; grind
  · have := stands.on_cards x d; have := built x; grind
  · have := stands.floor x; grind
  · have := stands.cell x; grind
  · have := stands.inPlay x; grind
  · rw [free, stands.free]; have := stands.wf.below_in_play
    clear built old_parents new_parent floor cell inPlay free
    constructor
    · grind [Free]
    · refine fun h => ⟨(Classical.em (x = c)).symm.imp_left fun _ => ⟨?_, fun y => ?_⟩, ?_⟩
      · grind [Free]
      · have := h.2 y; grind
      · have := h.2 c; grind

/-- Each of the three kinds of detour leads to the right state. -/
theorem Stands.detour (stands : Stands deal s p) (free : Free p c) (legal : Legal game p c t) :
    (t = .cell → Stands deal ((s.remove deal c).toCell c) (p.set c t)) ∧
    (t = .floor → Stands deal ((s.remove deal c).toFloor c) (p.set c t)) ∧
    ∀ d, t = .on d → Stands deal ((s.remove deal c).toParent c d) (p.set c t) := by
  have deck := stands.wf.in_deck c free.1
  have target : ∀ d, t = .on d → Free (p.set c .home) d := by
    rintro d rfl; obtain ⟨_, _, _, _⟩ := legal; grind [Free]
  have removed := stands.remove free
  rw [show p.set c t = (p.set c .home).set c t by funext x; grind]
  generalize s.remove deal c = rest at removed
  have := @Has.lt rest.free
  have put := fun s' => removed.put (s' := s') (t := t) (by simp [Position.set]) deck target
  clear target stands removed free
  refine ⟨?_, ?_, fun d => ?_⟩ <;> rintro rfl
  iterate 2
    refine put _ (by simp) rfl ?_ (fun _ _ => rfl) (by simp) ?_ ?_ ?_ ?_ <;>
      clear put legal <;> simp only [State.toCell, State.toFloor] <;> grind
  have := @Has.lt rest.low; have := @Has.lt rest.high
  refine put _ (by simp) rfl ?_ (fun x _ => parentOf_congr ?_ ?_)
    (fun _ _ => congrArg _ (parentOf_eq deck legal.2.2.1 ?_ ?_).symm) ?_ ?_ ?_ ?_ <;>
    clear put legal <;> simp only [State.toParent] <;> grind

/-- The checker overlooks no legal detour. -/
theorem Stands.finds_detour (stands : Stands deal s p) (free : Free p c)
    (legal : Legal deal.game p c t) (detour : t ≠ .home) :
    (t = .cell ∧ deal.cellFor s.cell c) ∨ (t = .floor ∧ deal.floorFor s.floor c) ∨
    ∃ d, t = .on d ∧ Has (s.freeParents deal c) d := by
  cases t with
  | home => contradiction
  | cell => exact .inl ⟨rfl, Deal.cellFor_of_legal stands.cell legal⟩
  | floor =>
    have deck := stands.wf.in_deck c free.1
    exact .inr (.inl ⟨rfl, stands.links.valid.floorFor_of_legal stands.floor deck legal⟩)
  | on d =>
    obtain ⟨free, _, fits⟩ := legal
    have deck := stands.wf.in_deck d free.1
    have := stands.links.valid.parents c d deck fits
    have := stands.free d; have := stands.cell d
    exact .inr (.inr ⟨d, rfl, by grind [State.freeParents]⟩)

/-- Nor any move home. -/
theorem Stands.finds_ready (stands : Stands deal s p) (free : Free p c) (due : Due p c) :
    Has s.ready c :=
  has_and.2 ⟨(stands.free c).2 free, has_due stands.inPlay (stands.wf.in_deck c free.1) due⟩

/-- `settle` makes only safe moves, so it is enough to cover where it ends. -/
theorem Stands.settle (stands : Stands deal s p)
    (h : ∀ q, Stands deal (s.settle deal) q → Covered deal.game Member Enough q count) :
    Covered deal.game Member Enough p count := by
  unfold State.settle at h
  generalize s.ready = untried, 512 = fuel at h
  induction fuel generalizing s p untried with
  | zero => exact h p stands
  | succ _ ih =>
    simp only [State.sendSafeCards] at h
    split at h
    · exact h p stands
    split at h
    · rename_i test
      simp only [Bool.and_eq_true, has_iff, beq_iff_eq, eq_zero, has_and, stands.inPlay] at test
      have free := (stands.free _).1 test.1
      have safe := stands.links.valid.safe free (stands.wf.in_deck _ free.1) (by simpa using test.2)
      exact .safe safe (ih (stands.remove free) _ h)
    · exact ih stands _ h

end FreeCell
