// What the searches need to know of a game.
//
// A model is a class, with one instance a thread, that has:
//   Model(deal, allowance, threads)  for the first thread; the others get copies
//   Key                    an exact packed state, with == and hash()
//   Child<Key> root()      the start, after any forced moves
//   void expand(parents, bound, slack, children)
//                          appends the successors that can still win at no more than
//                          bound + slack; `bound` is the value given with each of the parents
//   kHasHandicaps          whether it gives them handicaps and has kind(key), as sweeps need
//   bool is_won(key, bound)
//   Plan moves(path)       the single moves along a path of states from the root to a win
// for the inspector:
//   int bound(key)
//   Packer                 built from the deal, with pack(piles) and unpack(key)
// and, for the beam, where a lower promise is better:
//   void propose(parent, bound, slack, children)
//                          as `expand` for one state, but quick: it may leave children out, gives
//                          each a rough promise, and may give too low a bound to those that cost
//                          something
//   Appraisal appraise(key, cost_limit)
//                          the true bound and a careful promise; or any bound beyond the limit, if
//                          no win is within it
//   kind(key), kCrowding   a hash shared by similar states, and the promise lost for each of them
//   kAppraisedPerPlace     how many candidates are appraised for each one that is kept
//
// Costs leave out the moves that every plan makes. best_first.hpp says what a bound must satisfy.
#pragma once

#include <cstdint>
#include <utility>
#include <vector>

namespace fewmoves {

// The meaning of a move's two numbers is the game's own.
using Plan = std::vector<std::pair<int, int>>;

// Larger than the cost of any plan that fits in memory.
constexpr int kNoCostLimit = 1 << 14;

// What a model wants to remember of the path to a state, in 31 bits. Zero says nothing.
using Note = std::uint32_t;

// A handicap says how much worse a state looks than others of its bound. It only orders the search.
constexpr int kHandicapsPerCost = 2;
constexpr int kMostHandicap = 63;

template <class Key>
struct Parent {
  Key key;
  Note note;
  std::uint32_t name;
  int promise = 0;  // Only in a beam.
};

template <class Key>
struct Child {
  Key key;
  int cost;
  int bound;
  int promise = 0;   // Only in a beam.
  int handicap = 0;  // Only in the exact search.
  Note note = 0;
  std::uint32_t parent = 0;  // Its name.
};

struct Appraisal {
  int bound;
  int promise;
};

inline std::uint64_t mix(std::uint64_t left, std::uint64_t right) {
  __extension__ using Wide = unsigned __int128;
  const Wide product = Wide{left ^ 0x9E3779B97F4A7C15} * (right ^ 0xD6E8FEB86659FD93);
  return static_cast<std::uint64_t>(product >> 64) ^ static_cast<std::uint64_t>(product);
}

}  // namespace fewmoves
