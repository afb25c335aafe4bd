// Klondike's steps and its bound, for the closed sets of format 9.
//
// The columns are those of rules.hpp: colours, kings and unlimited runs. A card is as dealt while
// it lies on a face-down card. The talon is the waste and then the stock. Its cards keep their
// order for good, so a position says only which are left, by the place of a cell, and how many of
// those are in the waste.
//
// MINOR MOVES are draws, moves of a run from its parent to that parent's twin, and fetches. A fetch
// takes a card from a foundation to a column. If no moves are counted and the draw is one, a move
// from the talon to a column is a fetch too. All other moves are main moves. A step is one main
// move, after just the minor moves that it needs. The proof in closed_set.hpp holds for steps, with
// the plan of fewest main moves in place of the shortest, because putting off a minor move adds no
// move of either kind:
//
//   - A draw commutes with every move but one from the waste, which can take the fewest draws.
//   - Without a move between twins, what lies on the two is swapped. The plan goes on just the
//     same, until one of them is to go home. If that is covered then, its run moves to the other.
//   - A fetch can wait until a card lands on the fetched one, or a lower card of its suit is
//     fetched. Its target stays free meanwhile. If the card goes home first, drop the fetch.
//
// docs/certificate-formats.md has these arguments at length.
#pragma once

#include <utility>

#include "closed_set.hpp"

namespace closed_set::klondike {

struct Board {
  std::vector<std::vector<int>> columns;  // Buried card first. Cards not listed are home.
  std::vector<int> face_down;             // How many are, in each column.
  std::vector<int> waste, stock;          // The buried card first, and the next card first.
  int ranks, draw;
  bool take_back;
};

struct Talon {
  std::uint8_t cards[52];
  int size, in_waste;
};

class Rules {
 public:
  using Board = klondike::Board;

  explicit Rules(const Board& board) : Rules(board, joined(board.waste, board.stock)) {}

  closed_set::Rules table;  // The columns, and the foundations.
  Position start;
  const int draw;

  // No card returns to these places.
  static Cards unmoved(const Position& at) { return at.at(kAsDealt) | at.at(kInCell); }

  Talon talon(const Position& at) const {
    Talon talon{{}, 0, waste_of(at)};
    const Cards left = at.at(kInCell);
    for (int card : order_) {
      talon.cards[talon.size] = static_cast<std::uint8_t>(card);
      talon.size += left >> card & 1;
    }
    return talon;
  }

  // Calls visit(number, result) for each step within the limit. The result has yet to be settled.
  template <class Visit>
  void for_each_step(const Node& node, Limit limit, Visit visit) const {
    const Position& at = node.position;
    const Cards due = at.due();
    int steps = 0;
    const auto finish = [&](const Node& result) {
      if (limit && result.count > *limit) return;
      if (steps == kMaxSteps) throw std::bad_alloc();
      visit(steps++, result);
    };
    const auto send_home = [&](Node next, int card) {
      table.make(next.position, card, kHome);
      finish(next);
    };
    const int floors = columns_ - std::popcount(at.at(kOnFloor));

    for_each_draw(at, [&](int card, int draws, int left_in_waste) {
      Node next{at, node.count + draws};
      set_waste(next.position, left_in_waste);
      if (due & only(card)) send_home(next, card);
      if (fetchable(at, limit) & only(card)) return;  // Its move to a column is a minor one.
      next.position.free |= only(card);
      lay_down({next.position, next.count + 1}, only(card), floors, limit, finish);
    });

    for (int card : Each{table.movable(at)}) {
      if (due & at.free & only(card)) {
        send_home(node, card);
      } else if (due & only(card)) {
        // The run on it must first move to its twin.
        lay_down({at, node.count + 1}, only(table.card_on(at, card)), floors, limit,
                 [&](const Node& next) { send_home(next, card); });
      }
      if (built(at) & only(card)) continue;
      lay_down({at, node.count + 1}, only(card), floors, limit, [&](Node next) {
        next.position.free |= only(table.under(at, card)) & kDeck;
        finish(next);
      });
    }
  }

  // Sends the safe cards home. With no limit, it also forgets what makes no difference to a loss.
  //
  // THE SAFE RULE of rules.hpp holds for a card in a column. The safe cards include their children
  // and the lower cards of their suits. So if they go home where the plan would put them in a
  // column, and never come back, no other card misses a target or finds one in its way on a
  // foundation. The talon changes just as it did. A card may leave the talon early only if the draw
  // is one. With a larger draw, that would regroup the others.
  Node settled(Node node, Limit limit) const {
    Position& at = node.position;
    for (bool has_changed = true; std::exchange(has_changed, false);) {
      const Cards in_reach = at.free | (fetchable(at, limit) & at.at(kInCell));
      // Where fetches cost nothing, a card that can come straight back is no worse off at home.
      const Cards returning = !limit && take_back_ ? built(at) : 0;
      for (int card : Each{in_reach & at.due()}) {
        if (!table.is_safe(at, card) && !(returning & only(card))) continue;
        table.make(at, card, kHome);
        has_changed = true;
      }
    }
    if (limit) return node;
    sort_twins(at);
    // From all these places in the talon, draws reach the same cards.
    const int in_waste = waste_of(at);
    if (in_waste % draw == 0 || in_waste == std::popcount(at.at(kInCell))) set_waste(at, 0);
    return {at, 0};
  }

 private:
  // A record has two bytes for the number of a step.
  static constexpr int kMaxSteps = 1 << 16;

  Rules(const Board& board, std::vector<int> order)
      : table({board.columns, order, int(order.size()), board.ranks, Build::kColour, Fill::kKings,
               true, true}),
        draw(board.draw),
        order_(std::move(order)),
        columns_(int(board.columns.size())),
        deck_(only(4 * board.ranks) - 1),
        take_back_(board.take_back) {
    require(draw >= 1 && draw <= 3 && std::ssize(board.face_down) == columns_);
    for (int i = 0; i < columns_; ++i) {
      const std::vector<int>& column = board.columns[i];
      require(board.face_down[i] >= 0 && board.face_down[i] < std::max<int>(1, column.size()));
      for (int j = 1; j <= board.face_down[i]; ++j) table.start.put(column[j], kAsDealt);
    }
    table.start.free &= ~table.start.at(kInCell);
    set_waste(table.start, int(board.waste.size()));
    start = table.start;
  }

  static std::vector<int> joined(std::vector<int> first, const std::vector<int>& second) {
    first.insert(first.end(), second.begin(), second.end());
    return first;
  }

  // The size of the waste is kept in bits that no card has.
  static int waste_of(const Position& at) { return static_cast<int>(at.bits[2] >> 52); }
  static void set_waste(Position& at, int size) {
    at.bits[2] = (at.bits[2] & kDeck) | Cards(size) << 52;
  }

  // The cards that lie where they could be put: on a parent, or as a king on a floor.
  Cards built(const Position& at) const {
    return at.on_parents() | (at.at(kOnFloor) & table.fillers());
  }

  Cards fetchable(const Position& at, Limit limit) const {
    return (take_back_ ? at.at(kAtHome) & deck_ : 0) | (!limit && draw == 1 ? at.at(kInCell) : 0);
  }

  // Calls visit(card, draws, cards under it) for each card that draws bring to the top of the
  // waste. The rest of this pass and the whole of the next show all that ever come there.
  template <class Visit>
  void for_each_draw(const Position& at, Visit visit) const {
    auto [cards, size, in_waste] = talon(at);
    Cards seen = 0;
    for (int draws = 0, passes = 0;; ++draws) {
      if (in_waste && !(seen & only(cards[in_waste - 1]))) {
        const int card = cards[in_waste - 1];
        seen |= only(card);
        visit(card, draws, in_waste - 1);
        // A plan that draws past a safe card could as well send it home on the way.
        if (draw == 1 && (at.due() & only(card)) && table.is_safe(at, card)) return;
      }
      if (in_waste == size && passes++) return;
      in_waste = std::min(in_waste % std::max(size, 1) + draw, size);
    }
  }

  // Puts the cards of the hand in columns, in each way that there is, and calls then(result). One
  // that lands on a fetchable parent adds it to the hand, with the cards over it on its foundation.
  // The lowest card is placed first, but the moves would be made from the highest down. So the
  // lowest uncovers nothing yet, and `floors` is the number of columns that were empty before.
  template <class Then>
  void lay_down(const Node& node, Cards hand, int floors, Limit limit, const Then& then) const {
    if (limit && node.count > *limit) return;
    if (!hand) return then(node);
    const Position& at = node.position;
    const int card = lowest(hand);
    Cards targets = table.parents(card) & at.free;
    if (!limit && targets) {
      // Either twin is as good, if moves between them cost nothing.
      targets = only(lowest(targets));
    } else {
      targets |= table.parents(card) & fetchable(at, limit) & ~hand;
    }
    if (floors && (table.fillers() & only(card))) targets = only(kFloor);
    for (int target : Each{targets}) {
      Cards fetched = 0;
      if (target != kFloor && !(at.free & only(target))) {
        fetched = (only(target) | (kClubs << target & at.at(kAtHome) & deck_)) & ~hand;
      }
      // A card that comes back must go home again, so it costs two moves.
      Node next{at, node.count + 2 * std::popcount(fetched)};
      next.position.free |= fetched;
      table.land(next.position, card, target);
      lay_down(next, (hand ^ only(card)) | fetched, floors - (target == kFloor), limit, then);
    }
  }

  // Swaps what lies on face-up twins, so that each child is on its first parent. As above, a plan
  // then needs at most one more move between them.
  void sort_twins(Position& at) const {
    const Cards face_up = table.movable(at);
    for (int card : Each{at.at(kOnOtherParent)}) {
      if (table.parents(card) & ~face_up) continue;
      at.put(card, kOnParent);
      at.free ^= table.parents(card);
    }
  }

  std::vector<int> order_;  // The talon of the start.
  int columns_;
  Cards deck_;
  bool take_back_;
};

// Returns the member that a record stands for, or nothing if the parent has no such step.
inline std::optional<Node> follow(const Rules& rules, Limit limit, const Node& parent, Move move) {
  std::optional<Node> child;
  rules.for_each_step(parent, limit, [&](int number, const Node& result) {
    if (number == move.card + 256 * move.target) child = rules.settled(result, limit);
  });
  return child;
}

// As the expander of closed_set.hpp. A `Move` holds the two bytes of a step's number.
class Expander {
 public:
  using Rules = klondike::Rules;
  static constexpr int kMoveBits = 8;

  Expander(const Rules& rules, Limit limit)
      : rules_(rules), limit_(limit), bound_(rules.table, true) {}

  std::size_t memory_bytes() const { return bound_.memory_bytes(); }

  // THE BOUND. The stock must be drawn to its end. Besides, bound.hpp counts cards that must move
  // to a column, by the order in which they first go home. In that order a card of the waste blocks
  // those under it, unless it pays: it moves to a column, or stays to be drawn again. One draw may
  // serve several such cards. So the cheapest way to pay has the fewest payers in the columns.
  bool is_over_limit(const Node& node) {
    if (!limit_) return false;
    const auto [cards, size, in_waste] = rules_.talon(node.position);
    const int draw = rules_.draw;
    const int slack = *limit_ - node.count - (size - in_waste + draw - 1) / draw;
    const int in_columns = draw == 1 ? 0 : bound_.of(node.position);
    if (in_columns > slack) return true;
    bound_.look_at(node.position, {cards, std::size_t(in_waste)});
    return bound_.has_more_payers_than(in_columns + draw * (slack - in_columns));
  }

  template <class Visit>
  bool expand(const Node& node, Visit visit) {
    if (is_over_limit(node)) return false;
    rules_.for_each_step(node, limit_, [&](int number, const Node& result) {
      visit(Move{number % 256, number / 256}, rules_.settled(result, limit_));
    });
    return true;
  }

 private:
  const Rules& rules_;
  Limit limit_;
  Bound bound_;
};

}  // namespace closed_set::klondike
