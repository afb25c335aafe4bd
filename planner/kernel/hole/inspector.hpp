// Shows the moves that a dive would try in one position. The bound is always zero, so the slack is
// the number of uses of the cell that are left.
#pragma once

#include <algorithm>
#include <stdexcept>

#include "hole/diver.hpp"
#include "search/inspector.hpp"

namespace fewmoves::hole {

class DiveInspector : public Inspector {
 public:
  explicit DiveInspector(const Deal& deal) : deal_(deal), diver_(deal, budget_) {}

  int bound(const Piles& position) override {
    go_to(position, 0);
    return 0;
  }

  std::vector<Child<Piles>> children(const Piles& position, PathSummary, int slack) override {
    const Diver::Node node = go_to(position, std::min(std::max(slack, 0), deal_.uses_left));
    Diver::Moves moves;
    const int count = diver_.list_moves(node, moves);
    std::vector<Child<Piles>> children;
    for (int i = 0; i < count; ++i) {
      diver_.make(node, moves[i], [&](const Diver::Node& next) {
        children.push_back({piles_at(next, position.back()), moves[i].fills_cell, 0});
        return Diver::Answer::kLost;
      });
    }
    return children;
  }

 private:
  // Brings the diver to where it would be after sending these cards to the hole.
  Diver::Node go_to(const Piles& position, int uses) {
    require(position.size() == deal_.piles.size() + 2);
    const auto &cell = position.end()[-2], &hole = position.back();
    require(cell.size() <= 1 && !hole.empty() && hole[0] == deal_.hole);
    Diver::Node node = diver_.start(uses);
    for (std::size_t i = 1; i < hole.size(); ++i) {
      const int rank = hole[i];
      require((rank == diver_.above(node.hole) || rank == diver_.below(node.hole)) &&
              diver_.left_[rank] > 0);
      diver_.send_to_hole(node, rank);
    }
    Deal now = deal_;
    for (std::size_t pile = 0; pile < deal_.piles.size(); ++pile) {
      const auto& cards = now.piles[pile] = position[pile];
      const auto& dealt = deal_.piles[pile];
      require(cards.size() <= dealt.size() &&
              std::equal(cards.begin(), cards.end(), dealt.begin()));
      const int lifted = static_cast<int>(dealt.size() - cards.size());
      diver_.change_height(static_cast<int>(pile), -lifted);
      node.heights -= lifted * diver_.unit_[pile];
    }
    require(cell.empty() || (cell[0] >= 0 && cell[0] < deal_.ranks));
    node.cell = now.cell = cell.empty() ? kNoCard : cell[0];
    require(Diver::count_cards(now) == diver_.left_);
    return node;
  }

  Piles piles_at(const Diver::Node& node, std::vector<int> hole) const {
    Piles piles = deal_.piles;
    for (std::size_t pile = 0; pile < piles.size(); ++pile)
      piles[pile].resize(diver_.heights_[pile]);
    piles.push_back(node.cell == kNoCard ? std::vector<int>{} : std::vector{node.cell});
    if (node.hole != hole.back()) hole.push_back(node.hole);
    piles.push_back(hole);
    return piles;
  }

  static void require(bool holds) {
    if (!holds) throw std::invalid_argument("not a position of this deal");
  }

  Deal deal_;
  MemoryBudget budget_{~std::size_t{0}};
  Diver diver_;
};

}  // namespace fewmoves::hole
