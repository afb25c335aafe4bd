#include "quick/game.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <stdexcept>

#include "search/dispatch.hpp"
#include "search/index.hpp"

FEWMOVES_BEGIN_DISPATCHED
#include "quick/greedy.hpp"
FEWMOVES_END_DISPATCHED

namespace fewmoves::quick {

std::unique_ptr<QuickSearch> make_search(const freecell::Deal& deal, std::size_t memory_bytes,
                                         const std::vector<int>& weights) {
  freecell::check(deal);
  Weights chosen = weights_for(deal.rules);
  if (!weights.empty() && weights.size() != chosen.size()) {
    throw std::invalid_argument("the weights do not fit the features");
  }
  std::copy(weights.begin(), weights.end(), chosen.begin());
  // The search numbers its words and its children in 32 bits.
  return std::make_unique<Greedy>(deal, chosen, std::min(memory_bytes, std::size_t{1} << 31));
}

}  // namespace fewmoves::quick
