// Shows what the exact search would decide in any one position of a deal, so that tests can hold
// each decision to the truth. An optimum alone hides a bad cut whenever another plan is as short.
#pragma once

#include <tuple>
#include <vector>

#include "search/board.hpp"
#include "search/model.hpp"

namespace fewmoves {

// A position as lists of cards. Each game's game.hpp says which lists.

// A child and its cost, and then its rival and the highest cost at which that beats it (rival.hpp).
using Rivalry = std::tuple<Piles, int, Piles, int>;

// The methods throw std::invalid_argument if the piles are not a position of the deal.
class Inspector {
 public:
  virtual ~Inspector() = default;
  virtual int bound(const Piles& position) = 0;
  // The children that are kept, if the position has this summary and this slack.
  virtual std::vector<Child<Piles>> children(const Piles& position, PathSummary summary,
                                             int slack) = 0;
  virtual std::vector<Rivalry> rivals(const Piles& /*position*/) { return {}; }
};

}  // namespace fewmoves
