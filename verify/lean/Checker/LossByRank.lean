import Checker.Loss
import Checker.Matchings
/-! # The check of a loss where columns build by rank: format 8 -/
namespace FreeCell.ByRank

/-! ## The members. This part is all a hint: any set that is closed is a proof. -/

/-- Ten words for each member: four as in format 4, and then its ways, two ranks to a word. -/
structure Members where
  words : Words
  index : Index

@[inline] def Members.size (members : Members) : Nat := members.words.size / 10

@[inline] def allWays : Cards := 0xFFFFFF

/-- No card lies on an ace, and no rank is above the kings, so those ways are not stored. -/
@[inline] def waysAt (words : Words) (number r : Nat) : Cards :=
  if r = 0 || 13 ≤ r then allWays else
  (word words (10 * number + 4 + (r - 1) / 2) >>> if r % 2 = 0 then 24 else 0) &&& allWays

/-- The ways of ranks `r` and `r + 1`, as they are stored. -/
@[inline] def pack (ways : Words) (r : Nat) : UInt64 := word ways r ||| word ways (r + 1) <<< 24

/-- A member without its ways, which need not be unpacked to be compared. -/
@[inline] def placesAt (words : Words) (number : Nat) : Matchings :=
  let codes := Codes.ofBits (word words (10 * number)) (word words (10 * number + 1))
    (word words (10 * number + 2)) (word words (10 * number + 3))
  { codes with built := codes.on1, ways := #[] }

def memberAt (words : Words) (number : Nat) : Matchings :=
  { placesAt words number with ways := Array.ofFn (n := 14) fun r => (waysAt words number r).toNat }

/-- It leaves out the ways, so a set has the same hash as a member that it lies within. -/
@[inline] def hash (s : Matchings) : UInt64 :=
  mix (mix (mix (mix 0 s.dealt) s.built) s.floor) s.cell

/-- Adds to `words` the members from byte `i` on, given the codes and the ways as they stand. -/
def readMembers (deal : Deal) (dealt : Cards) (bytes : ByteArray) (i : Nat) (bit0 bit1 bit2 : Cards)
    (ways words : Words) : Except String Words :=
  if h : i < bytes.size then
    let byte := bytes[i]
    if byte = endOfMember then
      let s := Codes.ofBits bit0 bit1 bit2 0
      if !isSubset s.dealt (dealt &&& ~~~s.cell) || s.on2 != 0 then
        .error s!"member {words.size / 10} gives a card a code that it cannot have"
      else
        let buried := unionOver (word deal.under) s.dealt 0
        let words := words |>.push bit0.toNat |>.push bit1.toNat |>.push bit2.toNat
        let words := Nat.fold 6 (init := words.push buried.toNat) fun pair _ words =>
          words.push (pack ways (2 * pair)).toNat
        readMembers deal dealt bytes (i + 1) bit0 bit1 bit2 ways words
    else if byte < 192 && byte % 64 < 52 then
      let flip (k : UInt8) : Cards := (byte / 64 == k).toUInt64 <<< (byte % 64).toUInt64
      readMembers deal dealt bytes (i + 1) (bit0 ^^^ flip 0) (bit1 ^^^ flip 1) (bit2 ^^^ flip 2)
        ways words
    else if 192 ≤ byte && byte < 204 then
      if bytes.size ≤ i + 4 then .error s!"member {words.size / 10} is cut off" else
      let part (k : Nat) := (bytes.get! (i + k)).toNat
      readMembers deal dealt bytes (i + 4) bit0 bit1 bit2
        (ways.setIfInBounds (byte - 192).toNat (part 1 + 256 * (part 2 + 256 * part 3))) words
    else .error s!"member {words.size / 10} has a byte with no meaning"
  else .ok words

def Members.read (deal : Deal) (start : Matchings) (bytes : ByteArray) : Except String Members := do
  let words ← readMembers deal start.dealt bytes 0 0 0 0 (.replicate 12 allWays.toNat) #[]
  return ⟨words, .build (words.size / 10) fun number => hash (placesAt words number)⟩

/-! ## The check -/

/-- Whether the member has all of these ways, in each rank below `n`. -/
def hasWaysOf (words : Words) (number : Nat) (ways : Words) : (n : Nat) → Bool
  | 0 => true
  | r + 1 => isSubset (word ways r) (waysAt words number r) && hasWaysOf words number ways r

/-- Whether the member stands for every position that `s` does. -/
@[inline] def liesWithin (s : Matchings) (words : Words) (number : Nat) : Bool :=
  let t := placesAt words number
  s.dealt == t.dealt && s.built == t.built && s.floor == t.floor && s.cell == t.cell &&
    s.inPlay == t.inPlay && s.buried == t.buried && hasWaysOf words number s.ways 14

/-- Whether the set, once settled, lies within a member. -/
def Members.covers (members : Members) (deal : Deal) (s : Matchings) : Bool :=
  let s := s.settle deal
  -- Thousands of members may have the same places. A hint passes over most of them quickly.
  let (w0, w1, w2) := (pack s.ways 1, pack s.ways 3, pack s.ways 5)
  let (w3, w4, w5) := (pack s.ways 7, pack s.ways 9, pack s.ways 11)
  members.index.any (hash s) fun number =>
    let first := 10 * number + 4
    let extra (ways : UInt64) (pair : Nat) := ways &&& ~~~word members.words (first + pair)
    extra w0 0 ||| extra w1 1 ||| extra w2 2 ||| extra w3 3 ||| extra w4 4 ||| extra w5 5 == 0 &&
      number < members.size && liesWithin s members.words number

/-- Whether the set is not won, and each of its moves is covered. -/
def Members.isClosedAt (members : Members) (deal : Deal) (s : Matchings) : Bool :=
  s.inPlay != 0 && allCards (s.allMovesOf deal (members.covers deal)) s.unburied 64

def checkLoss (game : Game) (p : Position) (bytes : ByteArray) : Except String Unit :=
  let deal := Deal.of game p
  let start := Matchings.of game p
  (Members.read deal start bytes).bind fun members =>
    lossVerdict (start.hasWays && members.covers deal start) members.size fun number =>
      members.isClosedAt deal (memberAt members.words number)

end FreeCell.ByRank
