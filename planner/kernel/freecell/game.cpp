#include "freecell/game.hpp"

#include <cstring>
#include <map>
#include <span>
#include <stdexcept>

#include "search/dispatch.hpp"
#include "search/model_game.hpp"

FEWMOVES_BEGIN_DISPATCHED
#include "freecell/feedback_set.hpp"
#include "freecell/player_metric.hpp"
#include "freecell/training_samples.hpp"
FEWMOVES_END_DISPATCHED

namespace fewmoves::freecell {

void check(const Deal& deal) {
  Cards seen = 0;
  bool is_valid = deal.rules.ranks >= 1 && deal.rules.ranks <= 13 &&
                  deal.columns.size() <= kMaxColumns && deal.rules.cells <= kMaxCells &&
                  std::ssize(deal.cell_cards) <= deal.rules.cells;
  auto piles = deal.columns;
  piles.push_back(deal.cell_cards);
  for (const auto& pile : piles) {
    for (int card : pile) {
      is_valid = is_valid && card >= 0 && card < 4 * deal.rules.ranks && !has(seen, card);
      if (is_valid) seen |= only(card);
    }
  }
  // The cards that are home must be the lowest of their suits.
  if (!is_valid || (seen << 4 & ~seen & ((Cards{1} << 4 * deal.rules.ranks) - 1))) {
    throw std::invalid_argument("not a position of a game of open columns");
  }
}

void check_constraints(const Deal& deal, bool moves_runs) {
  const Constraints& constraints = deal.constraints;
  const Layout plain(Deal{static_cast<const Board&>(deal)});
  const auto is_in_play = [&](int card) {
    return card >= 0 && card < 4 * deal.rules.ranks && !has(plain.start.home(), card);
  };
  bool is_valid = constraints.max_cell_moves <= kMaxCellMoves && !(moves_runs && constraints.any());
  for (auto [first, second] : constraints.home_before) {
    is_valid = is_valid && is_in_play(first) && is_in_play(second);
  }
  if (!is_valid || HomeOrder(constraints).is_circular()) {
    throw std::invalid_argument("not side constraints that the search can honour");
  }
}

std::unique_ptr<Game> make_game(Deal deal, bool moves_runs) {
  check(deal);
  check_constraints(deal, moves_runs);
  const bool has_manual_cards =
      deal.autoplay == Autoplay::kHorne || deal.autoplay == Autoplay::kRaymond;
  if (deal.autoplay != Autoplay::kNone) {
    if (deal.constraints.any() || (has_manual_cards && !moves_runs)) {
      throw std::invalid_argument("the search cannot honour this autoplay rule here");
    }
    // They are now a rule of the game, and no reduction.
    deal.reductions.safe_moves = true;
  }
  if (!deal.rules.runs_need_room && (!moves_runs || deal.reductions.dead_ends)) {
    throw std::invalid_argument("unlimited runs move as one, and leave no dead ends");
  }
  if (has_manual_cards) return std::make_unique<ModelGame<Model<PlayerMetric>>>(std::move(deal));
  if (moves_runs) return std::make_unique<ModelGame<Model<RunMetric>>>(std::move(deal));
  return std::make_unique<ModelGame<Model<CardMetric>>>(std::move(deal));
}

std::map<std::string, int> network_shape() { return Network::shape(); }

std::vector<std::int16_t> training_samples(Deal deal, bool moves_runs,
                                           std::span<const std::byte> weights, std::size_t width,
                                           int negatives) {
  check(deal);
  if (negatives < 1) throw std::invalid_argument("no negatives are wanted");
  const auto network = Network::from_bytes(weights);
  deal.network = network.get();
  return moves_runs ? samples_from_beam<RunMetric>(deal, width, negatives)
                    : samples_from_beam<CardMetric>(deal, width, negatives);
}

int plain_root_bound(const Deal& deal) {
  check(deal);
  Layout layout(deal);
  layout.load(layout.start);
  return count(layout.doomed) + FeedbackSet(layout.blocks, layout.doubtful).min_size(0, kCardCount);
}

}  // namespace fewmoves::freecell
