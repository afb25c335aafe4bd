// The move rules of the FreeCell family, and the safe rule.
#pragma once

#include <bit>
#include <cstdint>
#include <stdexcept>
#include <vector>

namespace closed_set {

// A card is 4 * (rank - 1) + suit, with suits in the order C, D, H, S. A set has a bit for each.
using Cards = std::uint64_t;
constexpr Cards kDeck = (Cards{1} << 52) - 1, kAces = 0xF, kClubs = 0x1111111111111;
constexpr Cards only(int card) { return Cards{1} << card; }
constexpr int lowest(Cards cards) { return std::countr_zero(cards); }

// Lets `for (int card : Each{cards})` visit a set.
struct Each {
  Cards rest;
  Each begin() const { return *this; }
  Cards end() const { return 0; }
  bool operator!=(Cards) const { return rest; }
  int operator*() const { return lowest(rest); }
  void operator++() { rest &= rest - 1; }
};

// A move puts a card on another, or on one of these. Cells are all alike, and so are columns.
constexpr int kFloor = 52, kCell = 53, kHome = 54;
struct Move {
  int card, target;
};

// Once a card has moved, it can lie on no card but one of its two parents. So it has six places.
// One that was dealt on a parent or a floor has that place, so a position has one spelling.
enum Place { kAsDealt, kOnParent, kOnOtherParent, kOnFloor, kInCell, kAtHome };

struct Position {
  Cards bits[3] = {kDeck, 0, kDeck};  // Each card's place, in binary: at first, home.
  Cards free = 0;                     // The cards in play with none on them.

  Cards at(Place place) const {
    const auto having = [&](int i) { return place >> i & 1 ? bits[i] : ~bits[i]; };
    return having(0) & having(1) & having(2) & kDeck;
  }
  int place_of(int card) const {
    return (bits[0] >> card & 1) + 2 * (bits[1] >> card & 1) + 4 * (bits[2] >> card & 1);
  }
  Cards on_parents() const { return at(kOnParent) | at(kOnOtherParent); }
  // Due cards are home, or next in their suit. Ready ones can go home now.
  Cards due() const { return at(kAtHome) << 4 | kAces; }
  Cards ready() const { return free & due(); }
  bool operator==(const Position&) const = default;
};

// Picks a slot of a table. No proof rests on it, since what is found there is compared whole.
inline std::uint32_t hash(const Cards (&words)[3]) {
  std::uint64_t mixed = 0;
  for (Cards word : words) mixed = (mixed ^ mixed >> 32 ^ word) * 0x9E3779B97F4A7C15;
  return mixed >> 32;
}

struct Board {
  std::vector<std::vector<int>> columns;  // Buried card first. Cards not listed are home.
  std::vector<int> cell_cards;
  int cells, ranks;
  bool builds_in_suit, kings_only;
  bool moves_runs = false;  // A card may take the rest of its run along.
  bool is_greedy = false;   // Every card goes home by itself, as soon as it can.
};

class Rules {
 public:
  Position start;

  explicit Rules(const Board& board) : board_(board) {
    require(board.cells <= 52 && board.columns.size() <= 20);
    require(board.ranks >= 1 && board.ranks <= 13 && std::ssize(board.cell_cards) <= board.cells);
    for (int card = 0; card < 4 * board.ranks; ++card) {
      under_[kOnFloor][card] = kFloor;
      under_[kInCell][card] = kCell;
      for (int place : {kOnParent, kOnOtherParent}) {
        // Suits 1 and 2 are red, so flipping one of the two low bits changes the colour.
        const int parent = under_[place][card] = (card + 4) ^ (board.builds_in_suit ? 0 : place);
        if (parent >= 4 * board.ranks) continue;
        parents_[card] |= only(parent);
        children_[parent] |= only(card);
        followers_[parent] |= only(card) | children_[card];
      }
    }
    const auto deal = [&](int card, int target) {
      require(card >= 0 && card < 4 * board.ranks && start.place_of(card) == kAtHome);
      start.free |= only(card);
      land(start, card, under_[kAsDealt][card] = target);
    };
    for (const auto& column : board.columns) {
      for (std::size_t i = 0; i < column.size(); ++i) deal(column[i], i ? column[i - 1] : kFloor);
    }
    for (int card : board.cell_cards) deal(card, kCell);
    require(!(start.at(kAtHome) & ~start.due() & (only(4 * board.ranks) - 1)));
    if (board.is_greedy) play_safe_cards(start);
  }

  bool moves_runs() const { return board_.moves_runs; }

  int under(const Position& at, int card) const { return under_[at.place_of(card)][card]; }
  int parent(int card, bool other) const { return under_[kOnParent + other][card]; }

  // The cards at which a move can start: the free ones, and those whose run ends in a free one.
  Cards movable(const Position& position) const {
    Cards cards = position.free;
    if (!board_.moves_runs) return cards;
    for (int card : Each{position.free}) {
      while (position.on_parents() & only(card)) cards |= only(card = under(position, card));
    }
    return cards;
  }

  // Where a movable card can go, other than home: the bits of cards, of kFloor and of kCell.
  Cards detour_targets(const Position& position, int card) const {
    const Cards in_cells = position.at(kInCell);
    const int cells = board_.cells - std::popcount(in_cells);
    const int floors = std::ssize(board_.columns) - std::popcount(position.at(kOnFloor));
    const int length = run_length(position, card);
    // Each empty column that the run does not go to doubles the length that can move.
    const auto fits = [&](int spare) {
      return length <= (cells + 1) << (board_.kings_only ? 0 : spare);
    };
    const bool has_cell = cells > 0 && length == 1;
    const bool has_floor =
        floors > 0 && fits(floors - 1) && (!board_.kings_only || card / 4 + 1 == board_.ranks);
    const Cards spaces = Cards{has_cell} << kCell | Cards{has_floor} << kFloor;
    const Cards parents = fits(floors) ? parents_[card] & position.free & ~in_cells : 0;
    // Changing one cell or floor for another changes nothing.
    return parents | (spaces & ~only(under(position, card)));
  }

  bool is_legal(const Position& position, Move move) const {
    if (move.card >= 52 || move.target > kHome) return false;
    if (!(movable(position) & only(move.card))) return false;
    return move.target == kHome ? position.ready() & only(move.card)
                                : detour_targets(position, move.card) & only(move.target);
  }

  // The position after a legal move, and after the safe cards have gone home.
  //
  // THE SAFE RULE (Raymond's). A ready card is safe if its followers are all due: the cards that
  // could lie on it, and those that could lie on them. So 5H is safe once both black threes and 2D
  // are home. Take any plan, and send 5H home first. Where the plan puts a black four on it, or 3D
  // on that four, send that card home instead, and drop the later moves of all these. No card is
  // left that could lie on 3D, and every other move stays legal. No move has been added.
  // If a run ends in some of these cards, send those home first, and move the rest.
  //
  // Under the greedy rule every ready card goes, since the game leaves no choice.
  Position after(Position position, Move move) const {
    make(position, move.card, move.target);
    play_safe_cards(position);
    return position;
  }

 private:
  static void require(bool holds) {
    if (!holds) throw std::invalid_argument("the board is not a position of the FreeCell family");
  }

  // Counts a movable card and the cards on top of it.
  int run_length(const Position& position, int card) const {
    int length = 1;
    for (; !(position.free & only(card)); ++length) {
      const Cards children = children_[card] & position.on_parents();
      const int first = lowest(children);
      card = under(position, first) == card ? first : lowest(children ^ only(first));
    }
    return length;
  }

  void play_safe_cards(Position& position) const {
    for (Cards untried = position.ready(); untried;) {
      const int card = lowest(untried);
      untried &= untried - 1;
      if (!board_.is_greedy && (followers_[card] & ~position.due())) continue;
      make(position, card, kHome);
      untried = position.ready();
    }
  }

  void make(Position& position, int card, int target) const {
    position.free |= only(under(position, card)) & kDeck;
    land(position, card, target);
  }

  void land(Position& position, int card, int target) const {
    const int place = target >= kFloor                         ? kOnFloor + target - kFloor
                      : target == under_[kOnParent][card]      ? kOnParent
                      : target == under_[kOnOtherParent][card] ? kOnOtherParent
                                                               : kAsDealt;
    for (int i = 0; i < 3; ++i) {
      position.bits[i] = (position.bits[i] & ~only(card)) | Cards(place >> i & 1) << card;
    }
    position.free = position.free & ~only(target == kHome ? card : target);
  }

  Board board_;
  int under_[5][52] = {};  // By place and card.
  Cards parents_[52] = {}, children_[52] = {}, followers_[52] = {};
};

}  // namespace closed_set
