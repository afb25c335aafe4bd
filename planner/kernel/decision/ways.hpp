// Open parents where columns build by rank.
//
// A state holds, for each rank, the set of ways in which its cards may lie on those of the rank
// above. A way speaks only of the cards that lie on parents. So that equal sets of positions are
// equal sets of ways, a set holds all the ways that agree on those cards, or none of them.
//
// moves.hpp says what each member of the class must do.
#pragma once

#include <stdexcept>

#include "decision/state.hpp"
#include "decision/way_sets.hpp"
#include "search/board.hpp"

namespace fewmoves::decision {

class Ways {
 public:
  static constexpr int kRanks = 12;  // Kings have no parents.
  using WaySets = std::array<WaySet, kRanks>;

  struct Choices {
    Cards on_parents = 0;
    WaySets ways = {kAllWays, kAllWays, kAllWays, kAllWays, kAllWays, kAllWays,
                    kAllWays, kAllWays, kAllWays, kAllWays, kAllWays, kAllWays};

    Cards cards() const { return on_parents; }
  };

  struct Key : Codes {
    Key() = default;
    explicit Key(const State<Choices>& state)
        : Codes(state, state.choices.on_parents, 0), ways(state.choices.ways) {}
    State<Choices> state() const { return state_with(Choices{on_parents(), ways}); }
    Cards on_parents() const { return bits[0] & ~bits[2]; }

    // About the logarithm of the number of positions.
    int openness() const {
      constexpr int kWaysOfAPosition[] = {24, 6, 2, 1, 1};
      std::uint64_t all = 1, each = 1;
      for (int rank = 0; rank < kRanks; ++rank) {
        all *= std::popcount(ways[rank]);
        each *= kWaysOfAPosition[std::popcount(suits_at(on_parents(), rank))];
      }
      return static_cast<int>(std::bit_width(all / each)) - 1;
    }
    bool is_within(const Key& other) const {
      WaySet beyond = 0;
      for (int rank = 0; rank < kRanks; ++rank) beyond |= ways[rank] & ~other.ways[rank];
      return !beyond;
    }
    bool merge(const Key& other) {
      unsigned beyond = 0;
      for (int rank = 0; rank < kRanks; ++rank) {
        beyond |= unsigned{(ways[rank] & ~other.ways[rank]) != 0} << rank;
      }
      if (!std::has_single_bit(beyond)) return false;
      const int rank = std::countr_zero(beyond);
      const WaySet more = other.ways[rank] & ~ways[rank];
      ways[rank] |= more;
      return more;
    }
    void join(const Key& other) {
      for (int rank = 0; rank < kRanks; ++rank) ways[rank] |= other.ways[rank];
    }

    WaySets ways;
  };

  explicit Ways(Build) {}

  Cards parents(Cards cards) const { return freecell::any_suit(cards) << 4; }

  Cards maybe_free(const Choices& at, Cards cards) const {
    for (int card : Each{cards & parents(at.on_parents)}) {
      cards ^= Cards{!(at.ways[card / 4 - 1] & ~covering(at.on_parents, card))} << card;
    }
    return cards;
  }
  Cards surely_free(const Choices& at, Cards cards) const {
    for (int card : Each{cards & parents(at.on_parents)}) {
      if (at.ways[card / 4 - 1] & covering(at.on_parents, card)) cards ^= only(card);
    }
    return cards;
  }

  void uncover(Choices& at, int card) const {
    if (card >= 4) at.ways[card / 4 - 1] &= ~covering(at.on_parents, card);
  }
  void detach(Choices& at, int card) const {
    if (!has(at.on_parents, card)) return;
    at.on_parents ^= only(card);
    at.ways[card / 4] = kWays.widened(at.ways[card / 4], suits_at(at.on_parents, card / 4));
  }
  void attach(Choices& at, int card, int parent) const {
    at.on_parents |= only(card);
    at.ways[card / 4] &= kWays.sending(card % 4, 1 << parent % 4);
  }

  // A way gives each card a parent of its own, so the card lands only where no other lies.
  template <class Visit>
  void for_each_landing(const Choices& at, Cards cards, Cards bases, Visit visit) const {
    for (int card : Each{cards & parents(bases) >> 8}) {
      const int rank = card / 4;
      const WaySet staying = has(at.on_parents, card) ? at.ways[rank] : 0;
      const WaySet ways = staying | moved(at.ways[rank], at.on_parents, card, bases);
      if (ways == staying) continue;
      visit(card, [&](Choices& child) {
        child.on_parents |= only(card);
        child.ways[rank] = ways;
      });
    }
  }

  // A card can change parents if from every way the rank below can get off it. Such moves can be
  // taken back, so that rank then regains all its ways.
  void reopen(Key& key, const Access& access) const { reopen(key.ways, key.on_parents(), access); }

  void undo_reopening(Choices& position, const Choices& before, Access access,
                      Plan& reversed) const {
    WaySets reopened = before.ways;
    const Cards movable = reopen(reopened, before.on_parents, access);
    // From the highest rank down, since a card may have to move its child out of the way.
    for (int rank = kRanks - 1; rank >= 0; --rank) {
      rearrange(position, rank, before.ways[rank], movable, access, reversed);
    }
  }

  Choices position_like(Choices at, const Choices& model) const {
    for (int rank = 0; rank < kRanks; ++rank) {
      const Suits shared = suits_at(at.on_parents & model.on_parents, rank);
      const WaySet ways = at.ways[rank] & kWays.widened(model.ways[rank], shared);
      at.ways[rank] = first_position(ways, at.on_parents, rank);
    }
    return at;
  }

  int parent_in(const Choices& position, int card) const {
    int suit = 0;
    while (suit < 3 && !(position.ways[card / 4] & kWays.sending(card % 4, 1 << suit))) ++suit;
    return card / 4 * 4 + 4 + suit;
  }

 private:
  static Suits suits_at(Cards cards, int rank) { return cards >> 4 * rank & 15; }
  static Cards cards_at(Cards cards, int rank) { return cards & freecell::kAces << 4 * rank; }

  // The ways of the rank below in which something lies on the card.
  static WaySet covering(Cards on_parents, int card) {
    return kWays.covering(card % 4, suits_at(on_parents, card / 4 - 1));
  }
  // The ways of the card's rank after it has moved onto one of the bases.
  static WaySet moved(WaySet ways, Cards on_parents, int card, Cards bases) {
    return kWays.widened(ways, suits_at(on_parents & ~only(card), card / 4)) &
           kWays.sending(card % 4, suits_at(bases, card / 4 + 1));
  }
  // The ways to which any number of moves of these cards, which are of one rank, can lead.
  static WaySet reachable(WaySet ways, Cards on_parents, Cards movable, Cards bases) {
    for (WaySet before = 0; ways != before;) {
      before = ways;
      for (int card : Each{movable}) ways |= moved(ways, on_parents, card, bases);
      if (std::has_single_bit(movable)) break;
    }
    return ways;
  }
  static WaySet first_position(WaySet ways, Cards on_parents, int rank) {
    return kWays.widened(ways & -ways, suits_at(on_parents, rank));
  }

  // Returns the cards that can change parents.
  static Cards reopen(WaySets& ways, Cards on_parents, const Access& access) {
    Cards movable = 0;
    for (Cards left = on_parents & access.bases; left;) {
      const int rank = lowest(left) / 4;
      const Cards cards = cards_at(left, rank);
      left ^= cards;
      for (int card : Each{cards}) {
        if (rank && !has(access.carried, card)) {
          const WaySet below = ways[rank - 1], off = below & ~covering(on_parents, card);
          if (off != below &&
              reachable(off, on_parents, cards_at(movable, rank - 1), access.bases) != below) {
            continue;
          }
        }
        movable |= only(card);
      }
      ways[rank] = reachable(ways[rank], on_parents, cards_at(movable, rank), access.bases);
    }
    return movable;
  }

  // Goes back to a position in which the rank lies in one of the ways of the goal.
  void rearrange(Choices& position, int rank, WaySet goal, Cards movable, const Access& access,
                 Plan& reversed) const {
    const Cards on_parents = position.on_parents;
    while (!(position.ways[rank] & goal)) {
      const auto [card, ways] = step_towards(position, rank, goal, movable, access.bases);
      if (rank && !has(access.carried, card)) {
        const WaySet off = kAllWays & ~covering(on_parents, card);
        rearrange(position, rank - 1, off, movable, access, reversed);
      }
      reversed.emplace_back(card, parent_in(position, card));
      position.ways[rank] = first_position(ways, on_parents, rank);
    }
  }

  // The card to move first on a shortest route to the goal, and the ways to which it may lead.
  static std::pair<int, WaySet> step_towards(const Choices& position, int rank, WaySet goal,
                                             Cards movable, Cards bases) {
    for (WaySet near = goal, nearer = 0; near != nearer;) {
      nearer = near;
      for (int card : Each{cards_at(movable, rank)}) {
        const WaySet next = moved(position.ways[rank], position.on_parents, card, bases);
        if (next & nearer) return {card, next & nearer};
        near |= moved(nearer, position.on_parents, card, bases);
      }
    }
    throw std::logic_error("the search opened a parent that it cannot reach");
  }
};

}  // namespace fewmoves::decision
