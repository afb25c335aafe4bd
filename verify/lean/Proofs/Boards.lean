import Proofs.Moves
/-! # Every plan on the boards of `Rules.lean` is a plan on positions -/
namespace FreeCell

/-! ## Cards as numbers -/

theorem Suit.number_lt (suit : Suit) : suit.number < 4 := by cases suit <;> decide

theorem Suit.number_inj {s t : Suit} : s.number = t.number → s = t := by
  cases s <;> cases t <;> decide

theorem Card.number_inj {c d : Card} (h : c.number = d.number) : c = d := by
  have := c.suit.number_lt; have := d.suit.number_lt; have := @Suit.number_inj c.suit d.suit
  cases c; cases d; grind [Card.number]

theorem Rules.allow_fits {game : Game} (h : game.allow c (d :: rest)) :
    Fits game c.number d.number := by
  obtain ⟨_, s⟩ := c; obtain ⟨_, t⟩ := d
  cases build : game.build <;> cases s <;> cases t <;>
    simp [Rules.allow, Card.isRed, Fits, Card.number, Suit.number, build] at h ⊢ <;> omega

/-! ## `Board.take` and `Board.put`, case by case -/

inductive Take : Board → Card → Board → Prop
  | cell : Take ⟨columns, l ++ some c :: r, home⟩ c ⟨columns, l ++ none :: r, home⟩
  | column : Take ⟨l ++ (c :: rest) :: r, cells, home⟩ c ⟨l ++ rest :: r, cells, home⟩

inductive Put (rules : Rules) : Board → Card → Board → Prop
  | cell : Put rules ⟨columns, l ++ none :: r, home⟩ c ⟨columns, l ++ some c :: r, home⟩
  | column : rules.allow c column →
      Put rules ⟨l ++ column :: r, cells, home⟩ c ⟨l ++ (c :: column) :: r, cells, home⟩
  | home {c : Card} : home c.suit = c.rank → Put rules ⟨columns, cells, home⟩ c
      ⟨columns, cells, fun suit => if suit = c.suit then home suit + 1 else home suit⟩

theorem split_at {list : List α} {i : Nat} (h : list[i]? = some x) :
    ∃ l r, list = l ++ x :: r ∧ ∀ y, list.set i y = l ++ y :: r := by
  obtain ⟨lt, rfl⟩ := List.getElem?_eq_some_iff.1 h
  exact ⟨list.take i, list.drop (i + 1), by simp, by simp [List.set_eq_take_append_cons_drop, lt]⟩

theorem Take.of_take {b : Board} (h : b.take pile = some (c, b')) : Take b c b' := by
  obtain ⟨columns, cells, home⟩ := b
  cases pile <;> simp only [Board.take, reduceCtorEq] at h <;> split at h <;> cases h <;>
    obtain ⟨l, r, rfl, set⟩ := split_at ‹_› <;> rw [set] <;> constructor

theorem Put.of_put {b : Board} (h : b.put rules c pile = some b') : Put rules b c b' := by
  obtain ⟨columns, cells, home⟩ := b
  cases pile <;>
    simp only [Board.put, Option.bind_eq_some_iff, Option.ite_some_none_eq_some] at h
  · obtain ⟨column, found, allowed, rfl⟩ := h
    obtain ⟨l, r, rfl, set⟩ := split_at found
    rw [set]; exact .column allowed
  · obtain ⟨found, rfl⟩ := h
    obtain ⟨l, r, rfl, set⟩ := split_at found
    rw [set]; exact .cell
  · exact h.2 ▸ .home h.1

theorem Take.perm (h : Take b c b') : b.cards.Perm (c :: b'.cards) := by
  cases h <;> simp [Board.cards, List.perm_iff_count, List.count_cons] <;> omega

theorem Take.same_home (h : Take b c b') : b'.home = b.home := by cases h <;> rfl
theorem Take.same_game (h : Take b c b') : b'.game rules = b.game rules := by
  cases h <;> simp [Board.game]
theorem Put.same_game (h : Put rules b c b') : b'.game rules = b.game rules := by
  cases h <;> simp [Board.game]

/-! ## A board and its position -/

theorem HasColumn.set {c : Card} (h : HasColumn p column) (elsewhere : c ∉ column) (t) :
    HasColumn (p.set c.number t) column := by
  induction column <;> grind [HasColumn, Card.number_inj]

theorem HasColumn.place {x : Card} (h : HasColumn p column) (mem : x ∈ column) :
    (p x.number = .floor ∧ column.getLast? = some x) ∨
      ∃ d ∈ column.tail, p x.number = .on d.number := by
  induction column with
  | nil => simp at mem
  | cons c rest ih => cases rest <;> grind [HasColumn, placeOn]

/-- `p` is the position of the board `b`. -/
structure Shows (b : Board) (p : Position) : Prop where
  nodup : b.cards.Nodup
  cells : ∀ c, some c ∈ b.cells → p c.number = .cell
  columns : ∀ column ∈ b.columns, HasColumn p column
  no_others : ∀ n, p n ≠ .home → ∃ c ∈ b.cards, c.number = n
  not_home : ∀ c ∈ b.cards, b.home c.suit ≤ c.rank

theorem Board.mem_cards {b : Board} :
    c ∈ b.cards ↔ some c ∈ b.cells ∨ ∃ column ∈ b.columns, c ∈ column := by
  simp [Board.cards]

theorem Shows.place (shows : Shows b p) (h : p n ≠ .home) : ∃ c : Card, c.number = n ∧
    ((some c ∈ b.cells ∧ p n = .cell) ∨ ∃ column ∈ b.columns,
      (p n = .floor ∧ column.getLast? = some c) ∨ ∃ d ∈ column.tail, p n = .on d.number) := by
  obtain ⟨c, mem, rfl⟩ := shows.no_others n h
  rcases Board.mem_cards.1 mem with mem | ⟨column, mem, inside⟩
  · exact ⟨c, rfl, .inl ⟨mem, shows.cells c mem⟩⟩
  · exact ⟨c, rfl, .inr ⟨column, mem, (shows.columns column mem).place inside⟩⟩

theorem Shows.buried {c : Card} (shows : Shows b p) (h : p x = .on c.number) :
    ∃ column ∈ b.columns, c ∈ column.tail := by
  have := shows.place (n := x) (by simp [h]); grind [Card.number_inj]

/-- A card that can be picked up is free. While it is held, it counts as home. -/
theorem Shows.take (shows : Shows b p) (take : Take b c b') :
    Free p c.number ∧ Shows b' (p.set c.number .home) := by
  have mem := fun x => take.perm.mem_iff (a := x)
  obtain ⟨out, nodup⟩ := List.nodup_cons.1 (take.perm.nodup shows.nodup)
  have gone : some c ∉ b'.cells ∧ ∀ column ∈ b'.columns, c ∉ column := by
    simpa [Board.mem_cards] using out
  have cells := shows.cells; have columns := shows.columns
  refine ⟨⟨?_, fun x on => ?_⟩, nodup, ?_, fun column m => .set ?_ (gone.2 column m) _, ?_, ?_⟩
  · cases take with
    | cell => simp [cells c (by simp)]
    | @column _ _ rest => rw [(columns (c :: rest) (by simp)).1]; cases rest <;> simp [placeOn]
  · obtain ⟨column, _, buried⟩ := shows.buried on
    have := List.mem_of_mem_tail buried
    cases take <;> grind
  · cases take <;> grind [Card.number_inj]
  · cases take with
    | cell => exact columns _ m
    | @column _ _ rest => have := (columns (c :: rest) (by simp)).2; grind
  · have := shows.no_others; grind
  · have := shows.not_home; have := take.same_home; grind

theorem Shows.room_in_cells (shows : Shows ⟨piles, l ++ none :: r, home⟩ p) :
    howMany (p · = .cell) < (l ++ none :: r).length := by
  let number (cell : Option Card) := (cell.map Card.number).getD 0
  refine Nat.lt_of_le_of_lt (howMany_le_length ((l ++ r).map number) fun n h => ?_) (by simp)
  obtain ⟨c, rfl, place⟩ := shows.place (n := n) (by simp [h])
  exact List.mem_map.2 ⟨some c, by simpa [h] using place, rfl⟩

theorem Shows.room_on_floors (shows : Shows ⟨l ++ [] :: r, held, home⟩ p) :
    howMany (p · = .floor) < (l ++ [] :: r).length := by
  let bottom (column : List Card) := (column.getLast?.map Card.number).getD 0
  refine Nat.lt_of_le_of_lt (howMany_le_length ((l ++ r).map bottom) fun n h => ?_) (by simp)
  obtain ⟨c, rfl, ⟨_, no⟩ | ⟨column, _, ⟨_, last⟩ | ⟨_, _, no⟩⟩⟩ :=
    shows.place (n := n) (by simp [h])
  · simp [h] at no
  · exact List.mem_map.2 ⟨column, by grind, by simp [bottom, last]⟩
  · simp [h] at no

theorem Shows.due {c : Card} (shows : Shows b p) (next : b.home c.suit = c.rank) :
    Due p c.number := by
  refine fun n lower suit => Classical.byContradiction fun inPlay => ?_
  obtain ⟨x, mem, rfl⟩ := shows.no_others n inPlay
  have := shows.not_home x mem; have := x.suit.number_lt; have := c.suit.number_lt
  have : x.suit = c.suit := Suit.number_inj (by simp only [Card.number] at suit; omega)
  simp only [Card.number] at lower; grind

/-- Putting down the card that is held is legal in the position too. -/
theorem Shows.put (shows : Shows b p) (held : c ∉ b.cards) (not_home : b.home c.suit ≤ c.rank)
    (put : Put rules b c b') : ∃ t, Legal (b.game rules) p c.number t ∧
      Shows b' (p.set c.number t) ∧ b'.cards.length = b.cards.length + cost t := by
  have out : some c ∉ b.cells ∧ ∀ column ∈ b.columns, c ∉ column := by
    simpa [Board.mem_cards] using held
  have off : p c.number = .home := by have := shows.no_others c.number; grind [Card.number_inj]
  have old_columns := fun t column m => (shows.columns column m).set (out.2 column m) t
  have old_cells : ∀ t x, some x ∈ b.cells → p.set c.number t x.number = .cell := by
    have := shows.cells; grind [Card.number_inj]
  -- What the moves to cells and columns have in common.
  have detour : ∀ t, t ≠ .home → b'.cards.Perm (c :: b.cards) → b'.home = b.home →
      (∀ x, some x ∈ b'.cells → p.set c.number t x.number = .cell) →
      (∀ column ∈ b'.columns, HasColumn (p.set c.number t) column) →
      Shows b' (p.set c.number t) ∧ b'.cards.length = b.cards.length + cost t := by
    intro t detour perm same_home cells columns
    have mem := fun x => perm.mem_iff (a := x)
    refine ⟨⟨perm.symm.nodup (List.nodup_cons.2 ⟨held, shows.nodup⟩), cells, columns, ?_, ?_⟩, ?_⟩
    · have := shows.no_others; clear old_columns old_cells cells columns; grind
    · have := shows.not_home; clear old_columns old_cells cells columns; grind
    · simp [perm.length_eq, cost, detour]
  cases put with
  | cell =>
    refine ⟨.cell, ⟨by simp [off], shows.room_in_cells⟩,
      detour _ (by simp) ?_ rfl ?_ (old_columns _)⟩
    · simp [Board.cards]
    · have := old_cells .cell; clear detour old_columns old_cells; grind
  | @column _ column _ _ _ _ allowed =>
    refine ⟨placeOn column, ?_,
      detour _ (by cases column <;> simp [placeOn]) ?_ rfl (old_cells _) ?_⟩
    · cases column with
      | nil =>
        refine ⟨by simp [off], shows.room_on_floors, ?_⟩
        have := c.suit.number_lt
        clear detour old_columns old_cells; grind [Rules.allow, Fills, Board.game, Card.number]
      | cons d rest =>
        refine ⟨(shows.take .column).1, ?_, Rules.allow_fits allowed⟩
        rw [(shows.columns (d :: rest) (by simp)).1]; cases rest <;> simp [placeOn]
    · simp [Board.cards, List.perm_iff_count, List.count_cons]; omega
    · have old := old_columns (placeOn column)
      have : HasColumn (p.set c.number (placeOn column)) (c :: column) :=
        ⟨by simp [Position.set], old _ (by simp)⟩
      clear detour old_columns; grind
  | home next =>
    clear detour
    refine ⟨.home, shows.due next,
      ⟨shows.nodup, old_cells _, old_columns _, ?_, fun x mem => ?_⟩, rfl⟩
    · exact fun n inPlay => shows.no_others n (by grind)
    · have := shows.not_home x mem
      have : x.number ≠ c.number := fun same => held (Card.number_inj same ▸ mem)
      simp only [Card.number] at this ⊢; grind

/-- What is legal while the card is held is legal from its old place, unless it goes back there. -/
theorem Legal.of_held (legal : Legal game (p.set c .home) c t) (moves : p c ≠ t) :
    Legal game p c t := by
  have := howMany_mono (P := (p · = t)) (Q := (p.set c .home · = t)) (by grind)
  cases t with
  | on d =>
    exact ⟨⟨by grind [Legal, Free], fun x => by have := legal.1.2 x; grind⟩, by grind [Legal, Free]⟩
  | _ => simp only [Legal] at legal ⊢ <;> grind [Due]

/-- A plan that wins on the board wins in the position. Each card in play takes one of its moves to
go home, and the rest are detours. -/
theorem Shows.winnable (shows : Shows b p) (h : wins rules b plan) :
    ∃ k, Winnable (b.game rules) p plan.length k ∧ k + b.cards.length ≤ plan.length := by
  induction plan generalizing b p with
  | nil =>
    have empty : b.cards = [] := by simpa [wins] using h
    exact ⟨0, .done fun c => by have := shows.no_others c; grind, by simp [empty]⟩
  | cons move plan ih =>
    simp only [wins, Board.play, Option.any_eq_true, Option.ite_none_left_eq_some,
      Option.bind_eq_some_iff] at h
    obtain ⟨next, ⟨_, ⟨c, held⟩, take, put⟩, rest⟩ := h
    have take := Take.of_take take
    have put : Put rules held c next := .of_put put
    obtain ⟨free, shows_held⟩ := shows.take take
    obtain ⟨t, legal, shows_next, _⟩ := shows_held.put
      (List.nodup_cons.1 (take.perm.nodup shows.nodup)).1
      (take.same_home ▸ shows.not_home c (take.perm.mem_iff.2 (by simp))) put
    obtain ⟨k, win, _⟩ := ih shows_next rest
    have : (p.set c.number .home).set c.number t = p.set c.number t := by funext x; grind
    rw [this, put.same_game, take.same_game] at win
    rw [take.same_game] at legal
    refine ⟨k + cost t, ?_, by have := take.perm.length_eq; simp at this ⊢; omega⟩
    by_cases same : p c.number = t
    · -- From one cell to another, or one floor to another: the position does not change.
      have : p.set c.number t = p := by funext x; grind
      exact (this ▸ win).mono (by simp) (by omega)
    · exact .move free (legal.of_held same) win (Nat.le_refl _)

/-! ## The checker's tests of the board -/

theorem Board.hasWholeDeck_sound {b : Board} (h : b.hasWholeDeck rules) (card : Card) :
    b.cards.count card =
      if b.home card.suit ≤ card.rank ∧ card.rank < rules.ranks then 1 else 0 := by
  simp only [Board.hasWholeDeck, Bool.and_eq_true, decide_eq_true_eq, List.all_eq_true,
    List.mem_range] at h
  obtain ⟨⟨nodup, only⟩, all⟩ := h
  have : card.rank < rules.ranks → card.rank < b.home card.suit ∨ card ∈ b.cards :=
    all card.suit (by cases card.suit <;> decide) card.rank
  have := only card
  rw [nodup.count]; clear all only; grind

theorem Board.matchesPosition_sound {b : Board} (whole : b.hasWholeDeck rules)
    (h : b.matchesPosition) : Shows b b.position ∧ WellFormed b.position := by
  have deck : ∀ n, b.position n ≠ .home → n < 52 := by unfold Board.position; grind
  simp only [Board.hasWholeDeck, Board.matchesPosition, Bool.and_eq_true, decide_eq_true_eq,
    List.all_eq_true, List.mem_range] at whole h
  obtain ⟨⟨⟨cells, columns⟩, no_others⟩, links⟩ := h
  have links : ∀ c d, b.position c = .on d →
      b.position d ≠ .home ∧ ∀ x < 52, b.position x = .on d → x = c :=
    fun c d on => by simpa [on] using links c (deck c (by simp [on]))
  exact ⟨⟨whole.1.1, fun c mem => by simpa using cells _ mem, columns,
      fun n h => no_others n (deck n h) h, fun c mem => (whole.1.2 c mem).1⟩,
    fun c d on => (links c d on).1,
    fun x y d hx hy => (links y d hy).2 x (deck x (by simp [hx])) hx, deck⟩

end FreeCell
