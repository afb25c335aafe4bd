import Checker.Index
import Checker.State
/-!
# The bound: the fewest cards that pay, in any order of going home

A card *pays* if a card under it goes home earlier, since it must then make a detour. One that
blocks itself is *doomed*, and pays in every order. For the rest, some suit's lowest card goes home
first and all that block it pay, so each suit is tried in turn.

The sets `dealt`, `built`, `low` and `high` are those of a `State`, or parts of them. They are
passed one by one so that they stay in registers.
-/
namespace FreeCell

/-- Adds to `found` the runs that lie on the cards `bases`. -/
def addRunsOn (built low high bases found : Cards) (fuel : UInt8) : Cards :=
  if isSubset built found then found else
  let next := built &&& childrenOf low high bases
  if _h : next = 0 ∨ fuel = 0 then found
  else addRunsOn built low high next (found ||| next) (fuel - 1)
termination_by fuel.toNat
decreasing_by
  have : fuel.toNat ≠ 0 := fun e => _h (.inr (UInt8.toNat_inj.1 e))
  have := fuel.toNat_lt
  simp [UInt8.toNat_sub]; omega

/-- Hint: adds to `found` the runs that lie under the cards `tops`. -/
def addRunsUnder (built low high tops found : Cards) : (fuel : Nat) → Cards
  | 0 => found
  | fuel + 1 =>
    let next := parentsOf low high (tops &&& built)
    if isSubset next found then found
    else addRunsUnder built low high next (found ||| next) fuel

/-- The cards that block card `e`. -/
@[inline] def blockersOf (deal : Deal) (dealt built low high : Cards) (e : Nat) : Cards :=
  let asDealt := word deal.blockers e &&& dealt
  addRunsOn built low high (asDealt ||| andLower e) asDealt 13

/-- Hint: drops each suit's lowest card while no other of the cards blocks it. -/
def dropUnblocked (deal : Deal) (dealt built low high cards : Cards) : (fuel : Nat) → Cards
  | 0 => cards
  | fuel + 1 =>
    let rest := drop spades (drop hearts (drop diamonds (drop clubs cards)))
    if rest = cards then cards else dropUnblocked deal dealt built low high rest fuel
where
  @[inline] drop (suit cards : Cards) : Cards :=
    let own := cards &&& suit
    if own = 0 then cards else
    let e := lowest own
    -- The runs take longer to follow, so they are looked at last, and only if they can matter.
    if word deal.blockers e &&& dealt &&& cards == 0 &&
      (built &&& cards == 0 || blockersOf deal dealt built low high e &&& cards == 0)
    then cards ^^^ own ^^^ dropLowest own else cards

/-- Those of the cards that pay if the first of them to go home is of this suit. -/
@[inline] def suitBlockers (deal : Deal) (dealt built low high cards suit : Cards) : Cards :=
  let own := cards &&& suit
  if own = 0 then cards
  -- This always holds, and testing it spares a proof about `lowest`.
  else if isSubset own (andHigher (lowest own)) then
    cards &&& blockersOf deal dealt built low high (lowest own)
  else 0

/-- Earlier answers, in six words each: `cards`, the four sets, and how many pay. -/
abbrev Cache := Words

/-- Gives the fewest of some cards that pay. -/
abbrev Recursion := Cards → Cache → Nat × Cache

/-- Lowers `best` to the number of cards that pay if all of `paying` do. -/
@[inline] def tryPaying (recurse : Recursion) (cards paying : Cards) (skip : Bool)
    (best : Nat × Cache) : Nat × Cache :=
  if skip || best.1 ≤ size paying then best else
  let rest := recurse (cards &&& ~~~paying) best.2
  (min best.1 (size paying + rest.1), rest.2)

/-- The fewest cards that pay, given that all of one of the four sets do. -/
@[inline] def branch (recurse : Recursion) (cards b0 b1 b2 b3 : Cards) (cache : Cache) :
    Nat × Cache :=
  -- Hint: the least of the four sets that lie within this one. Only that one needs trying.
  let least (b : Cards) :=
    let b := if isSubset b0 b then b0 else b
    let b := if isSubset b1 b then b1 else b
    let b := if isSubset b2 b then b2 else b
    if isSubset b3 b then b3 else b
  let c0 := b0 &&& least b0
  let c1 := b1 &&& least b1
  let c2 := b2 &&& least b2
  let c3 := b3 &&& least b3
  (64, cache)
    |> tryPaying recurse cards c0 false
    |> tryPaying recurse cards c1 (c1 == c0)
    |> tryPaying recurse cards c2 (c2 == c0 || c2 == c1)
    |> tryPaying recurse cards c3 (c3 == c0 || c3 == c1 || c3 == c2)

/-- One step of `fewestPayers`. `kept` is a hint: the cards that are worth looking at. -/
@[inline] def workOut (recurse : Recursion) (deal : Deal) (dealt built low high cards kept : Cards)
    (cache : Cache) : Nat × Cache :=
  if cards &&& kept != cards then recurse (cards &&& kept) cache else
  branch recurse cards
    (suitBlockers deal dealt built low high cards clubs)
    (suitBlockers deal dealt built low high cards diamonds)
    (suitBlockers deal dealt built low high cards hearts)
    (suitBlockers deal dealt built low high cards spades) cache

@[inline] def Cache.store (cache : Cache) (i : Nat) (dealt built low high cards : Cards)
    (payers : Nat) : Cache :=
  cache |>.setIfInBounds (6 * i) cards.toNat |>.setIfInBounds (6 * i + 1) dealt.toNat
    |>.setIfInBounds (6 * i + 2) built.toNat |>.setIfInBounds (6 * i + 3) low.toNat
    |>.setIfInBounds (6 * i + 4) high.toNat |>.setIfInBounds (6 * i + 5) payers

/-- The answer in entry `i` if it is to this question. If not, does the work and stores that. -/
@[inline] def cached (work : Cache → Nat × Cache) (dealt built low high cards : Cards) (i : Nat)
    (cache : Cache) : Nat × Cache :=
  if word cache (6 * i) == cards && word cache (6 * i + 1) == dealt &&
      word cache (6 * i + 2) == built && word cache (6 * i + 3) == low &&
      word cache (6 * i + 4) == high then
    (cache.getD (6 * i + 5) 0, cache)
  else
    let answer := work cache
    (answer.1, answer.2.store i dealt built low high cards answer.1)

/-- The fewest of `cards` that pay. -/
def fewestPayers (deal : Deal) : (fuel : Nat) → (dealt built low high : Cards) → Recursion
  | 0, _, _, _, _, _, cache => (0, cache)
  | fuel + 1, dealt, built, low, high, cards, cache =>
    if cards = 0 then (0, cache) else
    -- Forgetting the places that cannot matter lets many positions share an answer.
    let relevant := addRunsUnder built low high cards cards 13
    let dealt := dealt &&& relevant
    let built := built &&& relevant
    let low := low &&& relevant
    let high := high &&& relevant
    let hash := mix (mix (mix (mix 0 cards) (dealt + 3 * built)) low) high
    let i := (((hash >>> 32) * (cache.size.toUInt64 / 6)) >>> 32).toUInt32.toNat
    cached (fun cache => workOut (fewestPayers deal fuel dealt built low high) deal dealt built low
      high cards (dropUnblocked deal dealt built low high cards 52) cache)
      dealt built low high cards i cache

/-- The cards that block themselves: as dealt, or in a run on a card that blocks them as dealt. -/
def State.doomed (deal : Deal) (s : State) : Cards :=
  unionOver
    (fun base =>
      addRunsOn s.built s.low s.high (only base &&& s.dealt) 0 13 &&& word deal.blocked base)
    (s.dealt &&& parentsOf s.low s.high s.built) (s.dealt &&& deal.doomed)

@[inline] def addPayers (n : Nat) (answer : Nat × Cache) : Nat × Cache := (n + answer.1, answer.2)

/-- The fewest of the cards `among` that pay. -/
@[inline] def State.bound (deal : Deal) (s : State) (doomed among : Cards) (cache : Cache) :
    Nat × Cache :=
  -- A card never has to pay if it lies on no other, or is next in its suit.
  let doubtful := (s.dealt ||| s.built) &&& (s.inPlay <<< 4) &&& deck
  addPayers (size (doomed &&& among))
    (fewestPayers deal 128 s.dealt s.built s.low s.high (doubtful &&& among &&& ~~~doomed) cache)

end FreeCell
