import Checker.Bound
import Checker.Members
/-!
# The check of a closed set: format 2

`needed` is the number of detours that the claim says every plan makes, or `none` if it says that
there is no plan. Each step takes the bound's cache, and returns it if the step passes.
-/
namespace FreeCell

/-- Whether a plan with so many detours would agree with the claim. -/
@[inline] def enough (needed : Option Nat) (detours : Nat) : Bool :=
  match needed with
  | some n => n ≤ detours
  | none => false

/-- Whether some member has this state, with no larger count. -/
def Members.contains (members : Members) (s : State) (count : Nat) : Bool :=
  members.index.any s.hash fun number => number < members.size &&
    countAt members.words number ≤ count && (stateAt members.words number).same s

abbrev Step := Cache → Option Cache

/-- Passes if a member or the bound covers the state, once its safe cards are home. -/
def checkCovered (deal : Deal) (members : Members) (needed : Option Nat) (s : State) (count : Nat) :
    Step := fun cache =>
  let s := s.settle deal
  if members.contains s count then some cache else
  let bound := s.bound deal (s.doomed deal) (~~~0) cache
  if enough needed (count + bound.1) then some bound.2 else none

@[inline] def checkIf (condition : Bool) (step : Step) : Step := fun cache =>
  if condition then step cache else some cache

@[specialize] def checkEach (step : Nat → Step) (cards : Cards) (cache : Cache) :
    (fuel : Nat) → Option Cache
  | 0 => none
  | fuel + 1 =>
    if cards = 0 then some cache else
    (step (lowest cards) cache).bind fun cache =>
      checkEach step (cards &&& ~~~only (lowest cards)) cache fuel

/-- Checks every detour of the free card `c`. `isTight` is a hint that the other cards' bound may
cover them all at once. -/
@[inline] def checkDetours (deal : Deal) (members : Members) (needed : Option Nat) (s : State)
    (count : Nat) (isTight : Bool) (doomed : Cards) (c : Nat) : Step := fun cache =>
  let cell := deal.cellFor s.cell c
  let floor := deal.floorFor s.floor c
  let parents := s.freeParents deal c
  if !(cell || floor || parents != 0) then some cache else
  let others := if isTight then s.bound deal doomed (~~~only c) cache else (0, cache)
  if enough needed (count + 1 + others.1) then some others.2 else
  let rest := s.remove deal c
  let covered (child : State) := checkCovered deal members needed child (count + 1)
  checkIf cell (fun cache => covered (rest.toCell c) cache) others.2
    |>.bind (checkIf floor fun cache => covered (rest.toFloor c) cache)
    |>.bind fun cache =>
      checkEach (fun d cache => covered (rest.toParent c d) cache) parents cache 5

/-- Passes if the member is not a win that breaks the claim, and each of its moves is covered. -/
def checkMember (deal : Deal) (members : Members) (needed : Option Nat) (s : State) (count : Nat) :
    Step := fun cache =>
  if s.inPlay = 0 && !enough needed count then none else
  let doomed := s.doomed deal
  let bound := if needed.isSome then s.bound deal doomed (~~~0) cache else (0, cache)
  let isTight := enough needed (count + 1 + bound.1)
  let checkHome c cache := checkCovered deal members needed (s.remove deal c) count cache
  (checkEach checkHome s.ready bound.2 64).bind fun cache =>
    checkEach (checkDetours deal members needed s count isTight doomed) s.free cache 64

/-- The first member that fails, from `number` on. -/
def firstFailure (deal : Deal) (members : Members) (needed : Option Nat) (number : Nat)
    (cache : Cache) : Option Nat :=
  if number < members.size then
    let s := stateAt members.words number
    match checkMember deal members needed s (countAt members.words number) cache with
    | none => some number
    | some cache => firstFailure deal members needed (number + 1) cache
  else none

def checkClosedSet (game : Game) (p : Position) (needed : Option Nat) (bytes : ByteArray) :
    Except String Unit :=
  let deal := Deal.of game p
  let start := State.of game p
  (Members.read deal start (if needed.isSome then 1 else 0) bytes).bind fun members =>
    -- A larger cache is slower, since it no longer fits in the processor's.
    let cache := Array.replicate (6 * 2 ^ 15) 0
    if !members.contains start 0 then .error "the board is not a member" else
    match firstFailure deal members needed 0 cache with
    | some number =>
      .error s!"member {number} is won, or has a move that neither the set nor the bound covers"
    | none => .ok ()

end FreeCell
