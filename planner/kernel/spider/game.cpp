#include "spider/game.hpp"

#include "search/model_game.hpp"
#include "spider/beam.hpp"
#include "spider/model.hpp"

namespace fewmoves::spider {

void check(const Deal& deal) {
  bool is_valid = deal.rules.ranks >= 2 && deal.rules.ranks <= 13 && !deal.columns.empty() &&
                  deal.columns.size() <= kMaxColumns &&
                  deal.face_down.size() == deal.columns.size() &&
                  deal.stock.size() % deal.columns.size() == 0;
  auto cards = deal.stock;
  for (const auto& column : deal.columns) cards.insert(cards.end(), column.begin(), column.end());
  for (int card : cards) is_valid = is_valid && card >= 0 && card < 4 * deal.rules.ranks;
  if (!is_valid || cards.size() > kMaxCards) throw std::invalid_argument("not a Spider position");
}

bool is_open(const Deal& deal) {
  std::array<int, 52> copies{};
  for (const auto& column : deal.columns) {
    for (int card : column) ++copies[card];
  }
  return deal.stock.empty() && !*std::max_element(deal.face_down.begin(), deal.face_down.end()) &&
         *std::max_element(std::begin(copies), std::end(copies)) < 2;
}

std::unique_ptr<Game> make_game(Deal deal) {
  if (deal.face_down.empty()) deal.face_down.resize(deal.columns.size());
  check(deal);
  if (is_open(deal) && deal.reductions.column_order) {
    return std::make_unique<ModelGame<Model<CompactKeys>, StagedBeam>>(std::move(deal));
  }
  return std::make_unique<ModelGame<Model<WholeKeys>, StagedBeam>>(std::move(deal));
}

}  // namespace fewmoves::spider
