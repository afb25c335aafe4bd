// Depth-first search in short dives, each in a new random order.
//
// One bad early move can hide a win from a single long dive. Failures are kept from dive to dive,
// so starting again loses nothing, and enough dives make a complete search.
//
// Besides the rules of walk.hpp, two rules leave moves out. Each turns a winning plan into one that
// uses the cell no more often, and opens with a move that is tried.
//
// FUSED: a card enters the cell only as the card under it goes to the hole, and the two moves are
// made as one. Say a plan moves a king off a five into the cell. While the king is there, the five
// can leave only for the hole. If it does, the king's move can wait until just before, since
// nothing else needed the five uncovered. If the king goes to the hole first, or lay on no card, it
// could have gone there from its pile.
//
// LONE CARDS: a pile's last card uncovers nothing, so it goes to the hole only if no other card of
// its rank can; and of several lone cards only one is tried. Say a plan opens with a lone five,
// though another five could go. Play the other instead, and let the lone five take over its part.
//
//   - If the other was on a pile, the lone five is uncovered whenever the other would have been, so
//     it can make the same moves, into the cell too. What lay under the other is only free sooner.
//   - If the other was in the cell, the plan could not use the cell until that five left it. The
//     lone five goes to the hole at that moment, and from there on the positions are the same.
//
// Together: apply `fused` first, so that the plan opens with a fused pair or with a move to the
// hole. Lone cards rule out no pair, not even one that plays a pile's last card, and they replace a
// move to the hole only by another. The rest of the plan may no longer be fused, but the argument
// starts afresh in the next position, which has fewer cards.
//
// Neither rule makes a card leave the cell before another card, unless the cell's card could go
// already. So both hold where that card must be played last.
#pragma once

#include <algorithm>
#include <optional>

#include "hole/failures.hpp"
#include "hole/game.hpp"
#include "hole/walk.hpp"

namespace fewmoves::hole {

class Diver {
 public:
  enum class Answer { kWon, kLost, kGaveUp };

  Diver(const Deal& deal, MemoryBudget& budget)
      : deal_(deal),
        failures_(budget),
        walks_(count_cards(deal), deal.hole, deal.ranks, deal.reductions.rank_walk) {
    int shift = 8;  // The hole's rank and the cell's take the lowest byte.
    for (std::size_t pile = 0; pile < deal.piles.size(); ++pile) {
      cards_[pile][0] = kNoCard;
      std::copy(deal.piles[pile].begin(), deal.piles[pile].end(), cards_[pile].begin() + 1);
      unit_[pile] = std::uint64_t{1} << shift;
      shift += std::bit_width(deal.piles[pile].size());
    }
  }

  // Looks for a win with at most `uses` of the cell, and gives up after so many states.
  Answer dive(int uses, std::uint64_t states) {
    give_up_at_ = expansions_ + states;
    plan_.clear();
    const Answer answer = visit(start(uses));
    std::reverse(plan_.begin(), plan_.end());
    return answer;
  }

  const Plan& plan() const { return plan_; }
  std::uint64_t expansions() const { return expansions_; }

 private:
  friend class DiveInspector;

  struct Node {
    std::uint64_t heights;
    int hole;
    int cell;
    RankSet present;  // The ranks with cards left.
    RankSet lasts;    // The ranks at which a walk could still end.
    int uses;
  };
  struct Move {
    int pile;
    int rank;  // Of the card that goes to the hole, or kNoCard.
    bool fills_cell;
    int priority;
  };
  using Moves = std::array<Move, 2 * kMaxPiles + 2>;

  static RankCounts count_cards(const Deal& deal) {
    RankCounts counts{};
    for (const auto& pile : deal.piles) {
      for (int rank : pile) ++counts[rank];
    }
    if (deal.cell != kNoCard) ++counts[deal.cell];
    return counts;
  }

  int end_of(std::size_t pile) const { return cards_[pile][heights_[pile]]; }
  int above(int rank) const { return rank + 1 == deal_.ranks ? 0 : rank + 1; }
  int below(int rank) const { return (rank ? rank : deal_.ranks) - 1; }

  Node start(int uses) {
    left_ = count_cards(deal_);
    crossings_ = {};
    ends_ = {};
    Node root{0, deal_.hole, deal_.cell, 0, ~RankSet{0}, uses};
    for (int rank = 0; rank < deal_.ranks; ++rank) root.present |= RankSet{left_[rank] > 0} << rank;
    for (std::size_t pile = 0; pile < deal_.piles.size(); ++pile) {
      heights_[pile] = static_cast<int>(deal_.piles[pile].size());
      root.heights += heights_[pile] * unit_[pile];
      ends_[end_of(pile)] |= 1u << pile;
    }
    return root;
  }

  Answer visit(const Node& node) {
    if (!node.present) return Answer::kWon;
    const std::uint64_t position = node.heights | node.hole << 4 | node.cell;
    if (failures_.uses_tried(position) >= node.uses) return Answer::kLost;
    if (expansions_ >= give_up_at_) return Answer::kGaveUp;
    ++expansions_;
    Moves moves;
    const int count = list_moves(node, moves);
    for (int i = 0; i < count; ++i) {
      const auto has_lower_priority = [](const Move& a, const Move& b) {
        return a.priority < b.priority;
      };
      std::swap(moves[i], *std::max_element(&moves[i], &moves[count], has_lower_priority));
      const Answer answer = make(node, moves[i], [this](const Node& next) { return visit(next); });
      if (answer != Answer::kLost) return answer;
    }
    if (count) failures_.record(position, node.uses);
    return Answer::kLost;
  }

  int list_moves(const Node& node, Moves& moves) {
    int count = 0;
    const int up = above(node.hole), down = below(node.hole);
    bool is_open[16] = {};
    for (int rank : {up, down}) {
      const int edge = rank == up ? node.hole : down;
      if (!(node.lasts & walks_.lasts(edge, crossings_[edge]))) continue;
      const RankSet present = node.present | 1u << rank;
      if (deal_.reductions.rank_reach && !is_one_arc(present, deal_.ranks)) continue;
      is_open[rank] = true;
      const int first = count;
      int lone = -1;
      if (node.cell == rank && !(deal_.cell_plays_last && node.heights)) {
        moves[count++] = {kFromCell, rank, false, priority(2, rank)};
      }
      for (std::uint32_t piles = ends_[rank]; piles; piles &= piles - 1) {
        const int pile = std::countr_zero(piles);
        if (heights_[pile] == 1 && deal_.reductions.lone_cards) {
          lone = pile;
        } else {
          moves[count++] = {pile, rank, false, priority(heights_[pile], rank)};
        }
      }
      if (count == first && lone >= 0) moves[count++] = {lone, rank, false, priority(1, rank)};
    }
    if (!node.uses || node.cell != kNoCard) return count;
    for (int pile = 0; pile < std::ssize(deal_.piles); ++pile) {
      if (!heights_[pile]) continue;
      const int under = deal_.reductions.fused ? cards_[pile][heights_[pile] - 1] : kNoCard;
      if (is_open[under] || !deal_.reductions.fused) {
        moves[count++] = {pile, under, true, priority(node.uses == kUnlimited ? 1 : 0, up)};
      }
    }
    return count;
  }

  // Ranks a move: tall piles and plentiful ranks come first, with some random noise.
  int priority(int height, int rank) {
    random_ = random_ * 6364136223846793005 + 1442695040888963407;
    return 100 * height + 60 * left_[rank] + static_cast<int>(random_ >> 56);
  }

  // Makes the move, calls `search_on` with the position after it, and takes the move back.
  template <class Continue>
  Answer make(const Node& node, const Move& move, Continue search_on) {
    Node next = node;
    const int lifted = move.pile == kFromCell ? 0 : move.fills_cell + (move.rank != kNoCard);
    if (move.pile == kFromCell) next.cell = kNoCard;
    if (move.fills_cell) {
      next.cell = end_of(move.pile);
      next.uses -= node.uses != kUnlimited;
    }
    if (lifted) {
      next.heights -= lifted * unit_[move.pile];
      change_height(move.pile, -lifted);
    }
    Answer answer;
    if (move.rank == kNoCard) {
      answer = search_on(next);
    } else {
      const int edge = send_to_hole(next, move.rank);
      answer = search_on(next);
      ++left_[move.rank];
      --crossings_[edge];
    }
    if (lifted) change_height(move.pile, lifted);
    if (answer == Answer::kWon && move.rank != kNoCard) plan_.emplace_back(move.pile, false);
    if (answer == Answer::kWon && move.fills_cell) plan_.emplace_back(move.pile, true);
    return answer;
  }

  // Returns the edge that the walk crosses.
  int send_to_hole(Node& node, int rank) {
    const int edge = rank == above(node.hole) ? node.hole : rank;
    node.hole = rank;
    node.lasts &= walks_.lasts(edge, crossings_[edge]++);
    if (!--left_[rank]) node.present ^= 1u << rank;
    return edge;
  }

  void change_height(int pile, int change) {
    ends_[end_of(pile)] ^= 1u << pile;
    heights_[pile] += change;
    ends_[end_of(pile)] ^= 1u << pile;
  }

  Deal deal_;
  Failures failures_;
  Walks walks_;
  std::array<std::array<std::uint8_t, 53>, kMaxPiles> cards_{};  // By height.
  std::array<std::uint64_t, kMaxPiles> unit_{};
  std::array<int, kMaxPiles> heights_{};
  std::array<std::uint32_t, 16> ends_{};  // For each rank, the piles that end in it.
  RankCounts left_{};
  RankCounts crossings_{};
  Plan plan_;
  std::uint64_t expansions_ = 0;
  std::uint64_t give_up_at_ = 0;
  std::uint64_t random_ = 1;
};

}  // namespace fewmoves::hole
