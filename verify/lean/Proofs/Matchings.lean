import Checker.Matchings
import Proofs.State
import Proofs.Ways
/-! # A move from matchings leads to matchings that stand for the position after that move -/
namespace FreeCell

/-- The position keeps to one of the ways, in rank `r`. -/
def KeepsOne (p : Position) (built ways : Cards) (r : Nat) : Prop :=
  ∃ k < 24, Has ways k ∧ Keeps p built r k

/-- `p` is one of the positions that `s` stands for. -/
structure Matches (deal : Deal) (s : Matchings) (p : Position) : Prop where
  valid : deal.Valid
  wf : WellFormed p
  inPlay : ∀ c, Has s.inPlay c ↔ p c ≠ .home
  floor : ∀ c, Has s.floor c → p c = .floor
  cell : ∀ c, Has s.cell c → p c = .cell
  dealt : ∀ c, Has s.dealt c → p c ≠ .home ∧ ∀ d, Has (word deal.under c) d ↔ p c = .on d
  on_cards : ∀ c d, p c = .on d → Has s.dealt c ∨ Has s.built c
  buried : ∀ d, Has s.buried d ↔ ∃ c, Has s.dealt c ∧ p c = .on d
  ways : ∀ r < 14, KeepsOne p s.built (word s.ways r) r

theorem Matches.start {game : Game} (wf : WellFormed p) (h : (Matchings.of game p).hasWays) :
    Matches (Deal.of game p) (Matchings.of game p) p := by
  have stands := Stands.start (game := game) wf
  refine ⟨stands.links.valid, wf, stands.inPlay, stands.floor, stands.cell, stands.dealt,
    stands.on_cards, fun d => State.has_buried wf, fun r lt => ?_⟩
  obtain ⟨k, mem⟩ : ∃ k, Has (word (Matchings.of game p).ways r) k := by
    simpa [eq_zero] using List.all_eq_true.1 h r (List.mem_range.2 lt)
  have meaning := mem
  simp only [Matchings.of, has_tabulate, has_cardsWhere_below (show 24 ≤ 64 by omega),
    decide_eq_true_eq] at meaning
  exact ⟨k, meaning.2.1, mem, meaning.2.2⟩

/-- Any other set of ways will do for a rank, if the position keeps to one of them. -/
theorem Matches.setWays {ways : Cards} (h : Matches deal s p)
    (keeps : KeepsOne p s.built ways r) : Matches deal (s.setWays r ways) p := by
  refine { h with ways := fun other lt => ?_ }
  have old := h.ways other lt
  simp only [Matchings.setWays, word, Array.getD_eq_getD_getElem?, Array.getElem?_setIfInBounds]
    at old ⊢
  split
  · subst other; split
    · simpa using keeps
    · rwa [Array.getElem?_eq_none (by omega)] at old
  · exact old

/-! ## Free cards -/

/-- The suits of the built cards that lie on rank `r`. -/
theorem testBit_children {built : Cards} (rank : r < 14) (suit : s < 4) :
    (suitsAt (built <<< 4) r).testBit s ↔ ∃ c < 52, has built c ∧ c / 4 + 1 = r ∧ c % 4 = s := by
  rw [testBit_suitsAt rank suit, has_shiftLeft (by decide)]
  simp only [has_iff, show (4 : Cards).toNat = 4 from rfl]
  refine ⟨fun h => ⟨4 * r + s - 4, by omega, h.2.2, by omega, by omega⟩, fun ⟨c, _, h, _, _⟩ => ?_⟩
  exact ⟨by omega, by omega, (show c = 4 * r + s - 4 by omega) ▸ h⟩

/-- The way that a position keeps to bares a card just if no built card lies on it. -/
theorem Keeps.baring {s : Matchings} (keeps : Keeps p s.built (d / 4) k) (lt : k < 24)
    (deck : d < 52) :
    Has (s.baring d) k ↔ ∀ c < 52, has s.built c → c / 4 + 1 = d / 4 → p c ≠ .on d := by
  rw [Matchings.baring, has_missing suitsAt_lt (by omega), and_iff_right lt]
  constructor
  · intro h c lt built rank
    have := h (c % 4) (by omega)
      ((testBit_children (by omega) (by omega)).2 ⟨c, lt, built, rank, rfl⟩)
    rw [keeps c lt built rank]; simp; omega
  · intro h suit lt mem
    obtain ⟨c, c_lt, built, rank, rfl⟩ := (testBit_children (by omega) lt).1 mem
    have := h c c_lt built rank
    rw [keeps c c_lt built rank] at this; simp at this; omega

theorem Matches.unburied (h : Matches deal s p) (free : Free p d) : Has s.unburied d := by
  have := h.wf.in_deck d free.1
  simp only [Matchings.unburied, has_and, has_not, h.inPlay, h.buried]
  exact ⟨free.1, by omega, fun ⟨c, _, on⟩ => free.2 c on⟩

theorem Matches.bare (h : Matches deal s p) (free : Free p d) :
    KeepsOne p s.built (word s.ways (d / 4) &&& s.baring d) (d / 4) := by
  have deck := h.wf.in_deck d free.1
  obtain ⟨k, lt, mem, keeps⟩ := h.ways (d / 4) (by omega)
  exact ⟨k, lt, has_and.2 ⟨mem, (keeps.baring lt deck).2 fun c _ _ _ => free.2 c⟩, keeps⟩

theorem Matches.surelyFree (h : Matches deal s p) (unburied : Has s.unburied d)
    (bare : isSubset (word s.ways (d / 4)) (s.baring d)) : Free p d := by
  simp only [Matchings.unburied, has_and, has_not, h.inPlay, h.buried] at unburied
  have deck := h.wf.in_deck d unburied.1
  refine ⟨unburied.1, fun c on => ?_⟩
  have built := has_iff.2 <| (h.on_cards c d on).resolve_left fun dealt =>
    unburied.2.2 ⟨c, dealt, on⟩
  have c_lt := h.wf.in_deck c (by simp [on])
  have rank : c / 4 + 1 = d / 4 := by
    obtain ⟨k, _, _, keeps⟩ := h.ways (c / 4 + 1) (by omega)
    have := Place.on.inj (on ▸ keeps c c_lt built rfl); have := way_lt k (c % 4); omega
  obtain ⟨k, lt, mem, keeps⟩ := h.ways (d / 4) (by omega)
  exact (keeps.baring lt deck).1 (isSubset_iff.1 bare k mem) c c_lt built rank on

/-! ## Moves -/

theorem Matches.remove (h : Matches deal s p) (free : Free p c) :
    Matches deal (s.remove deal c) (p.set c .home) := by
  have deck := h.wf.in_deck c free.1
  refine ⟨h.valid, h.wf.set free (by simp), ?_, ?_, ?_, ?_, ?_, fun d => ?_, fun r lt => ?_⟩ <;>
    simp only [Matchings.remove, has_without deck]
  · have := h.inPlay; grind
  · have := h.floor; grind
  · have := h.cell; grind
  · have := h.dealt; grind
  · have := h.on_cards; grind
  · exact has_buried_after_removal h.wf (h.dealt c) h.buried
  · obtain ⟨k, lt, mem, keeps⟩ := h.ways r lt
    exact ⟨k, lt, mem, fun x => by have := keeps x; grind⟩

/-- A card that is off the board is not among the built ones. -/
theorem Matches.not_built (h : Matches deal s p) (off : p c = .home) (deck : c < 52) :
    ¬ Has s.built c := fun built => by
  obtain ⟨k, _, _, keeps⟩ := h.ways (c / 4 + 1) (by omega)
  simpa [off] using keeps c deck (has_iff.2 built) rfl

theorem Matches.put {onParent onFloor inCell : Bool} (h : Matches deal s p) (off : p c = .home)
    (deck : c < 52) (target : ∀ d, t = .on d → Free p d ∧ onParent) (detour : t ≠ .home)
    (to_floor : onFloor → t = .floor) (to_cell : inCell → t = .cell)
    (to_parent : onParent → ∃ k < 24, Has (word s.ways (c / 4 + 1)) k ∧
      Keeps p s.built (c / 4 + 1) k ∧ t = .on (4 * (c / 4 + 1) + way k (c % 4))) :
    Matches deal (s.put c onParent onFloor inCell) (p.set c t) := by
  have added : ∀ (named : Bool) cards x,
      Has (if named then cards ||| only c else cards) x ↔ Has cards x ∨ (named ∧ x = c) := by
    clear target to_parent; grind
  have := h.not_built off deck
  refine ⟨h.valid, h.wf.add off deck (target · · |>.1), fun x => ?_, fun x => ?_, fun x => ?_,
    fun x => ?_, fun x d => ?_, fun d => ?_, fun r lt => ?_⟩ <;>
    simp only [Matchings.put, KeepsOne, Keeps, has_iff, added] <;> clear added
  · have := h.inPlay x; grind
  · have := h.floor x; grind
  · have := h.cell x; grind
  · have := h.dealt x; grind
  · have := h.on_cards x d; grind
  · rw [h.buried]
    exact exists_congr fun x => by have := h.dealt x; grind
  · by_cases own : onParent ∧ r = c / 4 + 1
    · obtain ⟨k, lt, mem, keeps, on⟩ := to_parent own.1
      exact ⟨k, lt, own.2 ▸ mem, fun x => by have := keeps x; clear to_parent target; grind⟩
    · obtain ⟨k, lt, mem, keeps⟩ := h.ways r lt
      exact ⟨k, lt, mem, fun x => by have := keeps x; clear to_parent target; grind⟩

/-- If a card can go on `d`, the position's way can be changed to put it there: no other card is. -/
theorem Matches.waysToBuild (h : Matches deal s p) (off : p c = .home) (deck : c < 52)
    (legal : Legal deal.game p c (.on d)) :
    ∃ k < 24, Has (s.waysToBuild c) k ∧ Keeps p s.built (c / 4 + 1) k ∧
      d = 4 * (c / 4 + 1) + way k (c % 4) := by
  obtain ⟨free, not_cell, rank, _⟩ := legal
  obtain ⟨old, old_lt, mem, keeps⟩ := h.ways (c / 4 + 1) (by omega)
  obtain ⟨k, lt, sends, others⟩ := way_swap old old_lt (c % 4) (by omega) (d % 4) (by omega)
  have lands : d = 4 * (c / 4 + 1) + way k (c % 4) := by omega
  have same : ∀ x < 52, has s.built x → x / 4 + 1 = c / 4 + 1 →
      way k (x % 4) = way old (x % 4) := by
    intro x x_lt built rank
    have : x ≠ c := fun e => h.not_built off deck (e ▸ has_iff.1 built)
    refine others _ (by omega) (by omega) fun taken => free.2 x ?_
    rw [keeps x x_lt built rank]; congr 1; omega
  refine ⟨k, lt, ?_, fun x lt built rank => same x lt built rank ▸ keeps x lt built rank, lands⟩
  have unburied := h.unburied free
  unfold Matchings.waysToBuild; extract_lets r landing
  have can_land : Has landing k := by
    refine (has_sending suitsAt_lt (by omega)).2 ⟨lt, (testBit_suitsAt (by omega) (way_lt ..)).2 ?_⟩
    exact lands ▸ has_and.2 ⟨unburied, has_not.2 ⟨unburied.lt, fun e => not_cell (h.cell d e)⟩⟩
  rw [if_neg fun none => eq_zero.1 none k can_land]
  refine has_and.2 ⟨can_land, has_widen suitsAt_lt mem old_lt lt fun suit lt mem => ?_⟩
  obtain ⟨x, x_lt, built, rank, rfl⟩ := (testBit_children (by omega) lt).1 mem
  exact same x x_lt built rank

theorem Matches.build (h : Matches deal s p) (off : p c = .home) (deck : c < 52)
    (legal : Legal deal.game p c (.on d)) : s.waysToBuild c ≠ 0 ∧
      Matches deal ((s.setWays (c / 4 + 1) (s.waysToBuild c)).put c true) (p.set c (.on d)) := by
  obtain ⟨k, lt, mem, keeps, lands⟩ := h.waysToBuild off deck legal
  generalize s.waysToBuild c = ways at mem
  have inside : c / 4 + 1 < s.ways.size := Classical.byContradiction fun outside => by
    obtain ⟨_, _, mem, _⟩ := h.ways (c / 4 + 1) (by omega)
    simp [word, outside] at mem
  refine ⟨fun none => eq_zero.1 none k mem, (h.setWays ⟨k, lt, mem, keeps⟩).put off deck
    (by rintro _ ⟨⟩; exact ⟨legal.1, rfl⟩) nofun nofun nofun
    fun _ => ⟨k, lt, ?_, keeps, lands ▸ rfl⟩⟩
  simpa [Matchings.setWays, word, inside] using mem

/-- No move is missed: a result that is tested stands for the position after it. -/
theorem Matches.move (h : Matches deal s p) (free : Free p c) (legal : Legal deal.game p c t)
    (passed : s.allMovesOf deal test c) : ∃ next, test next ∧ Matches deal next (p.set c t) := by
  unfold Matchings.allMovesOf at passed; extract_lets bare lifted onParent at passed
  have held : Matches deal lifted (p.set c .home) := (h.setWays (h.bare free)).remove free
  obtain ⟨k, _, mem, _⟩ := h.bare free
  rw [if_neg fun none => eq_zero.1 none k mem] at passed
  have deck := h.wf.in_deck c free.1
  have off : p.set c .home c = .home := by simp [Position.set]
  have from_held : p.set c t = (p.set c .home).set c t := by funext x; grind
  simp only [Bool.and_eq_true, Bool.or_eq_true, Bool.not_eq_true', ← Bool.not_eq_true,
    ← Decidable.imp_iff_not_or, beq_iff_eq] at passed
  obtain ⟨⟨⟨to_home, to_cell⟩, to_floor⟩, to_parent⟩ := passed
  cases t with
  | home => exact ⟨_, to_home (has_iff.2 (has_due h.inPlay deck legal)), held⟩
  | cell =>
    exact ⟨_, to_cell (Deal.cellFor_of_legal h.cell legal),
      from_held ▸ held.put off deck nofun nofun nofun (fun _ => rfl) nofun⟩
  | floor =>
    exact ⟨_, to_floor (h.valid.floorFor_of_legal h.floor deck legal),
      from_held ▸ held.put off deck nofun nofun (fun _ => rfl) nofun nofun⟩
  | on d =>
    obtain ⟨some_way, next⟩ := held.build off deck (legal.after_removal h.wf free)
    exact ⟨_, to_parent.resolve_left some_way, from_held ▸ next⟩

/-- `settle` makes only safe moves, so it is enough to cover where it ends. -/
theorem Matches.settle (h : Matches deal s p)
    (covers : ∀ q, Matches deal (s.settle deal) q → Covered deal.game Member Enough q count) :
    Covered deal.game Member Enough p count := by
  unfold Matchings.settle at covers
  generalize s.unburied &&& s.due = untried, 512 = fuel at covers
  induction fuel generalizing s p untried with
  | zero => exact covers p h
  | succ _ ih =>
    simp only [Matchings.sendSafeCards] at covers
    split at covers
    · exact covers p h
    split at covers
    · rename_i test
      simp only [Bool.and_eq_true, has_iff, beq_iff_eq, eq_zero, has_and, h.inPlay] at test
      have free := h.surelyFree test.1.2 test.2
      have safe := h.valid.safe free (h.wf.in_deck _ free.1) (by simpa using test.1.1)
      exact .safe safe (ih (h.remove free) _ covers)
    · exact ih h _ covers

end FreeCell
