// What the searches need to know of a game.
//
// A model is a class, with one instance a thread, that has:
//   Model(deal, budget, threads)  for the first thread; the others get copies
//   Key                    an exact packed state, with == and hash()
//   Child<Key> root()      the start, after any forced moves
//   void expand(parents, bound, slack, stored, children)
//                          appends the successors that can still win at no more than
//                          bound + slack; `bound` is the value given with each of the parents.
//                          It may leave out those that a stored rival beats (rival.hpp)
//   kHasPenalties          whether it gives them penalties and has similarity_hash, for sweeps
//   bool is_won(key, bound)
//   Plan moves(path)       the single moves along a path of states from the root to a win
// for the inspector:
//   int bound(key)
//   Packer                 built from the deal, with pack(piles) and unpack(key)
//   for_each_rival(key, visit)  if it has rivals
// and, for the beam, where a lower heuristic score is better:
//   void propose(parent, bound, slack, children)
//                          as `expand` for one state, but quick: it may leave children out, gives
//                          each a rough score, and may give too low a bound to those that cost
//                          something
//   Evaluation evaluate(key, cost_limit)
//                          the true bound and a full score; or any bound beyond the limit, if
//                          no win is within it
//   similarity_hash(key)   a hash shared by similar states
//   kCrowding              what each similar state in a layer adds to the score
//   kEvaluatedPerPlace     how many candidates are evaluated for each one that is kept
//
// Costs leave out the moves that every plan makes. best_first.hpp says what a bound must satisfy.
#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "search/rival.hpp"

namespace fewmoves {

// The meaning of a move's two numbers is the game's own.
using Plan = std::vector<std::pair<int, int>>;

// Larger than the cost of any plan that fits in memory.
constexpr int kNoCostLimit = 1 << 14;

// What a model remembers of the path to a state, in 31 bits. Zero means nothing.
using PathSummary = std::uint32_t;

// A priority penalty says how much worse a state looks than others of the same bound. It only
// orders the search.
constexpr int kPenaltiesPerCost = 2;
constexpr int kMaxPenalty = 63;

template <class Key>
struct Parent {
  Key key;
  PathSummary summary;
  std::uint32_t id;
  int score = 0;                // Only in a beam.
  bool has_lost_slack = false;  // The cost limit may have fallen since the state was stored.
};

template <class Key>
struct Child {
  Key key;
  int cost;
  int bound;
  int score = 0;    // Only in a beam.
  int penalty = 0;  // Only in the exact search.
  PathSummary summary = 0;
  std::uint32_t parent = 0;  // The parent's id.
};

struct Evaluation {
  int bound;
  int score;
};

// Hashes two words into one.
inline std::uint64_t mix(std::uint64_t left, std::uint64_t right) {
  __extension__ using Wide = unsigned __int128;
  const Wide product = Wide{left ^ 0x9E3779B97F4A7C15} * (right ^ 0xD6E8FEB86659FD93);
  return static_cast<std::uint64_t>(product >> 64) ^ static_cast<std::uint64_t>(product);
}

}  // namespace fewmoves
