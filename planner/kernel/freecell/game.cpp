#include "freecell/game.hpp"

#include <stdexcept>

#include "search/dispatch.hpp"
#include "search/model_game.hpp"

FEWMOVES_BEGIN_DISPATCHED
#include "freecell/circles.hpp"
#include "freecell/constrained_model.hpp"
#include "freecell/run_model.hpp"
FEWMOVES_END_DISPATCHED

namespace fewmoves::freecell {

void check(const Deal& deal) {
  Cards seen = 0;
  bool is_sound = deal.ranks >= 1 && deal.ranks <= 13 && deal.columns.size() <= kMostColumns &&
                  deal.cells <= kMostCells && std::ssize(deal.cell_cards) <= deal.cells;
  auto piles = deal.columns;
  piles.push_back(deal.cell_cards);
  for (const auto& pile : piles) {
    for (int card : pile) {
      is_sound = is_sound && card >= 0 && card < 4 * deal.ranks && !has(seen, card);
      if (is_sound) seen |= only(card);
    }
  }
  for (auto [first, second] : deal.constraints.home_before) {
    is_sound = is_sound && std::min(first, second) >= 0 && std::max(first, second) < kCardCount;
  }
  // The cards that are home must be the lowest of their suits.
  if (!is_sound || (seen << 4 & ~seen & ((Cards{1} << 4 * deal.ranks) - 1))) {
    throw std::invalid_argument("not a position of the FreeCell family");
  }
}

std::unique_ptr<Game> make_game(Deal deal, bool moves_runs) {
  check(deal);
  if (deal.constraints.any()) {
    return std::make_unique<ModelGame<CardModel, Beam<ConstrainedModel>>>(std::move(deal));
  }
  if (moves_runs) return std::make_unique<ModelGame<RunModel>>(std::move(deal));
  return std::make_unique<ModelGame<CardModel>>(std::move(deal));
}

int plain_root_bound(const Deal& deal) {
  check(deal);
  Layout layout(deal);
  layout.load(layout.start);
  return count(layout.doomed) +
         Circles(layout.blocks, layout.doubtful).count_breakers(0, kCardCount);
}

}  // namespace fewmoves::freecell
