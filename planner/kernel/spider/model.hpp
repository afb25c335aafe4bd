// Spider and Simple Simon for the exact search. It makes every legal move, and its bound is the sum
// of the unlinked cards (position.hpp), the charge for the stock (stock_bound.hpp) and the runs
// that must be set aside (cycles.hpp).
#pragma once

#include <stdexcept>
#include <type_traits>

#include "spider/cycles.hpp"
#include "spider/keys.hpp"
#include "spider/packer.hpp"
#include "spider/position.hpp"
#include "spider/stock_bound.hpp"

namespace fewmoves::spider {

template <class Keys>
class Model {
 public:
  using Deal = spider::Deal;
  using Key = typename Keys::Key;
  using Packer = spider::Packer<Keys>;

  // Penalties switch on the sweeps of search/sweep.hpp. Those find plans only if the bound is near
  // the optimum, as it is where `is_open` holds. Only such deals have compact keys.
  static constexpr bool kHasPenalties = std::is_same_v<Keys, CompactKeys>;

  Model(const Deal& deal, MemoryBudget&, int = 1)
      : deal_(deal),
        keys_(deal),
        stock_(deal),
        has_cycles_(deal.reductions.cycles && is_open(deal)) {}

  Child<Key> root() const {
    const Key key = keys_.key(Position(deal_));
    return {key, 0, bound(key)};
  }
  int bound(const Key& key) const {
    const Position position = keys_.position(key);
    return counted(position) + (has_cycles_ ? Cycles(position, deal_.rules.ranks).bound() : 0);
  }
  bool is_won(const Key& key, int bound) const { return !bound && keys_.position(key).is_won(); }
  static std::uint64_t similarity_hash(const Key& key) { return mix(CompactKeys::unmoved(key), 0); }

  void expand(const std::vector<Parent<Key>>& parents, int bound, int slack, const auto& /*stored*/,
              std::vector<Child<Key>>& children) const {
    for (const auto& parent : parents) {
      const Position position = keys_.position(parent.key);
      const int count_before = counted(position), cycles_before = bound - count_before;
      position.for_each_move(deal_, [&](const Move& move) {
        if (is_renaming(position, move)) return;
        Position after = position;
        after.make(deal_, move);
        const int count = counted(after), max_cycles = bound + slack - move.cost() - count;
        int cycles = cycles_before;
        // A removal, or a move that makes or breaks a link, leaves this part of the bound as it was
        // (cycles.hpp). Any other move changes it by at most one.
        if (has_cycles_ && move.cost() && count == count_before) {
          const int most = std::min(cycles_before, max_cycles) + 1;
          cycles = Cycles(after, deal_.rules.ranks).bound(cycles_before - 1, most);
        }
        if (cycles > max_cycles) return;
        children.push_back({.key = keys_.key_after(parent.key, position, move, after),
                            .cost = move.cost(),
                            .bound = count + cycles,
                            .penalty = penalty(after),
                            .parent = parent.id});
      });
    }
  }

  // The path's columns may be in any order, so follow it on a position that keeps them in place.
  Plan moves(const std::vector<Key>& path) const {
    Plan plan;
    Position position(deal_);
    for (std::size_t i = 1; i < path.size(); ++i) {
      Move found{};
      position.for_each_move(deal_, [&](const Move& move) {
        Position after = position;
        after.make(deal_, move);
        if (keys_.key(after) == path[i]) found = move;
      });
      if (!found.source && !found.cards) throw std::logic_error("a stored move cannot be repeated");
      position.make(deal_, found);
      plan.push_back(found.encoded());
    }
    return plan;
  }

 private:
  // The bound without its cycles. The charge for the stock is consistent only as part of a sum with
  // the unlinked cards, so it is switched off with them.
  int counted(const Position& position) const {
    if (!deal_.reductions.links) return 0;
    return position.unlinked_cards(deal_.rules.ranks) +
           (deal_.reductions.stock && position.rows_left() ? stock_.of(position) : 0);
  }

  // Whether the move can be skipped once the order of the columns does not count: it takes a whole
  // column to an empty one, or it fills an empty column other than the first.
  bool is_renaming(const Position& position, const Move& move) const {
    if (!deal_.reductions.column_order || position.rows_left() || !move.cost()) return false;
    if (position.height(move.target)) return false;
    for (int column = 0; column < move.target; ++column) {
      if (!position.height(column)) return true;
    }
    return move.cards == position.height(move.source);
  }

  // Sweeps prefer positions with more empty columns.
  static int penalty(const Position& position) {
    int filled = 0;
    for (int column = 0; column < kMaxColumns; ++column) filled += position.height(column) > 0;
    return kPenaltiesPerCost * filled;
  }

  Deal deal_;
  Keys keys_;
  StockBound stock_;
  bool has_cycles_;
};

}  // namespace fewmoves::spider
