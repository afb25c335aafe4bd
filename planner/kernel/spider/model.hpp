// Spider for the exact search: every legal move, and the count of unlinked cards as the bound.
#pragma once

#include <stdexcept>

#include "spider/packer.hpp"
#include "spider/position.hpp"

namespace fewmoves::spider {

class Model {
 public:
  using Deal = spider::Deal;
  using Key = Position;
  using Packer = spider::Packer;

  static constexpr bool kHasPenalties = false;

  Model(const Deal& deal, MemoryBudget&, int = 1) : deal_(deal) {}

  Child<Key> root() const { return child(Position(deal_), 0); }
  int bound(const Key& position) const {
    return deal_.reductions.links ? position.unlinked_cards(deal_.rules.ranks) : 0;
  }
  bool is_won(const Key& position, int) const { return position.is_won(); }

  void expand(const std::vector<Parent<Key>>& parents, int bound, int slack, const auto& /*stored*/,
              std::vector<Child<Key>>& children) const {
    for (const auto& parent : parents) {
      parent.key.for_each_move(deal_, [&](const Move& move) {
        auto next = after(parent.key, move);
        next.parent = parent.id;
        if (next.cost + next.bound <= bound + slack) children.push_back(next);
      });
    }
  }

  // The path's columns may be sorted, so follow it on a position that keeps them in place.
  Plan moves(const std::vector<Key>& path) const {
    Plan plan;
    Position position(deal_);
    for (std::size_t i = 1; i < path.size(); ++i) {
      Move found{};
      position.for_each_move(deal_, [&](const Move& move) {
        if (after(position, move).key == path[i]) found = move;
      });
      if (!found.source && !found.cards) throw std::logic_error("a stored move cannot be repeated");
      position.make(deal_, found);
      plan.push_back(found.encoded());
    }
    return plan;
  }

 private:
  Child<Key> after(Position position, const Move& move) const {
    position.make(deal_, move);
    return child(position, move.cost());
  }

  Child<Key> child(const Position& position, int cost) const {
    const int columns = static_cast<int>(deal_.columns.size());
    return {deal_.reductions.column_order ? position.with_columns_sorted(columns) : position, cost,
            bound(position)};
  }

  Deal deal_;
};

}  // namespace fewmoves::spider
