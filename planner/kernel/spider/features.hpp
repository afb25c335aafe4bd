// What Spider's beam sees of a position: its runs, where each could go, and the rows to come.
//
// Suits enter only through "the next card of the suit", and columns only through the cards that
// will be dealt on them. So the same features serve any number of suits, ranks and columns.
// After any change here, fit the weights again with experiments/training/fit_spider.py.
#pragma once

#include <bit>
#include <vector>

#include "spider/position.hpp"

namespace fewmoves::spider {

// What the first card of a run lies on.
enum Footing : std::uint8_t {
  kOnFloor,
  kOnNextRank,  // Face up, and of another suit.
  kOnHiddenNextRank,
  kOnHigher,
  kOnMuchHigher,
  kOnLower,  // Or on the same rank.
  kOnMuchLower,
  kLinked,  // So it starts no run.
};

// Stands for the floor of a column, in place of the card below.
constexpr Card kFloor = 63;

inline Footing footing_of(Card card, Card below) {
  static constexpr auto kTable = [] {
    std::array<std::array<Footing, kFaceDown>, 2 * kFaceDown> table{};
    for (int under = 0; under < 2 * kFaceDown; ++under) {
      for (int over = 0; over < kFaceDown; ++over) {
        const int gap = rank_of(Card(under)) - rank_of(Card(over));
        table[under][over] = under == kFloor     ? kOnFloor
                             : over + 4 == under ? kLinked
                             : gap == 1 ? (under < kFaceDown ? kOnNextRank : kOnHiddenNextRank)
                             : gap > 1  ? (gap <= 3 ? kOnHigher : kOnMuchHigher)
                                        : (gap >= -2 ? kOnLower : kOnMuchLower);
      }
    }
    return table;
  }();
  return kTable[below][card % kFaceDown];
}

// What the stock holds when a given number of its rows is left.
struct Outlook {
  // When a card is next dealt.
  enum Arrival : std::uint8_t { kNextRow, kSecondRow, kLaterRow, kNever };
  // Where in its own row a card that has just been dealt can go.
  enum Exit : std::uint8_t { kOwnSuit, kOtherSuit, kNoExit, kKing };

  Outlook(const Deal& deal, int rows_left)
      : columns(static_cast<int>(deal.columns.size())), king(deal.rules.ranks - 1) {
    arrivals.fill(kNever);
    for (int row = rows_left - 1; row >= 0; --row) {
      const int* cards = &deal.stock[deal.stock.size() - columns * (rows_left - row)];
      for (int column = 0; column < columns; ++column) {
        const auto card = static_cast<Card>(cards[column]);
        arrivals[card] = std::min(Arrival(row), kLaterRow);
        if (row >= 2) continue;
        rows[row][column] = card;
        Exit& exit = exits[row][column] = rank_of(card) == king ? kKing : kNoExit;
        for (int other = 0; other < columns; ++other) {
          const Footing footing = footing_of(card, Card(cards[other]));
          if (footing == kLinked) exit = kOwnSuit;
          if (footing == kOnNextRank) exit = std::min(exit, kOtherSuit);
        }
      }
    }
    std::array<unsigned, kFaceDown> counts{};
    for (int card : deal.stock) ++counts[card];
    for (const auto& column : deal.columns) {
      for (int card : column) ++counts[card];
    }
    const unsigned copies =
        std::clamp(*std::max_element(std::begin(counts), std::end(counts)), 1u, 8u);
    copies_log2 = static_cast<int>(std::bit_width(copies - 1));
  }

  int columns;
  int king;         // Its rank.
  int copies_log2;  // Of a card in the deck: 0 in one deck, and 3 in two decks of one suit.
  std::array<Arrival, kFaceDown> arrivals;
  Card rows[2][kMaxColumns] = {};
  Exit exits[2][kMaxColumns] = {};
};

// A position taken apart into runs. Each face-down card is a run of its own.
struct Layout {
  struct Run {
    Card first;
    Card last;
    Footing footing;
  };

  // A card's cover is the number of runs that lie on it, up to this.
  static constexpr int kMaxCover = 7;
  static constexpr std::uint8_t kNowhere = 16 * (kMaxCover + 1);

  Layout(const Position& position, const Outlook& stock)
      : outlook(stock), rows_left(position.rows_left()) {
    nearest.fill(kNowhere);
    int count = 0;
    for (int column = 0; column < outlook.columns; ++column) {
      const Card* cards = position.cards(column);
      const int start = starts[column] = count;
      int hidden = 0;
      for (int i = position.height(column) - 1; i >= 0; --i) {
        const Card last = cards[i] % kFaceDown;
        hidden += cards[i] / kFaceDown;
        while (i && cards[i] % kFaceDown + 4 == cards[i - 1]) --i;
        const auto place = Card(16 * std::min(count - start, kMaxCover) + column);
        nearest[last] = std::min(nearest[last], place);
        runs[count++] = {Card(cards[i] % kFaceDown), last,
                         footing_of(cards[i], i ? cards[i - 1] : kFloor)};
      }
      face_down[column] = hidden;
      empty_columns += count == start;
    }
    starts[outlook.columns] = count;
    for (int rank = 0; rank <= 13; ++rank) {
      const std::uint8_t* suits = &nearest[4 * rank];
      rank_cover[rank] = std::min(std::min(suits[0], suits[1]), std::min(suits[2], suits[3])) / 16;
    }
  }

  int run_count() const { return starts[outlook.columns]; }

  const Outlook& outlook;
  int rows_left;
  int empty_columns = 0;
  // The runs of each column in turn, the exposed one first.
  std::array<Run, kMaxCards> runs;
  std::array<int, kMaxColumns + 1> starts;
  std::array<int, kMaxColumns> face_down;
  // For each card, the least covered copy that ends a run, as 16 * its cover + its column.
  std::array<std::uint8_t, kFaceDown> nearest;
  // For each rank, the least cover of those.
  std::array<std::uint8_t, 14> rank_cover;
};

// A block of features: one for each combination of some small numbers. It follows block `Before`.
template <class Before, int... kSizes>
struct FeatureBlock {
  static constexpr int kEnd = Before::kEnd + (kSizes * ...);

  static int of(auto... values) {
    int number = 0;
    ((number = number * kSizes + values), ...);
    return Before::kEnd + number;
  }
};

class Features {
  struct Start {
    static constexpr int kEnd = 0;
  };
  // Runs with less cover than this are described more fully.
  static constexpr int kShallow = 3;

  // Of each run. Its parent is the card on which it belongs.
  using CoverFootingParent = FeatureBlock<Start, 6, 7, 12>;
  // Of each shallow run.
  using WaysToMove = FeatureBlock<CoverFootingParent, kShallow, 3, 2, 4, 4>;
  using FirstRank = FeatureBlock<WaysToMove, kShallow, 3, 13>;
  using LastRank = FeatureBlock<FirstRank, kShallow, 13>;
  // Of each column. A break is a run that lies on a card, other than one of the next rank.
  using RunCount = FeatureBlock<LastRank, 6, 12>;
  using BreakCount = FeatureBlock<RunCount, 6, 10>;
  using FaceDownCount = FeatureBlock<BreakCount, 6, 6>;
  using NextCard = FeatureBlock<FaceDownCount, 5, 4, 4, 3>;
  using SecondCard = FeatureBlock<NextCard, 4, 4, 4>;
  using AwaitedCard = FeatureBlock<SecondCard, 4, 4, 2>;
  // Of the position.
  using EmptyColumns = FeatureBlock<AwaitedCard, 6, 4>;
  using Deck = FeatureBlock<EmptyColumns, 6, 4>;

 public:
  static constexpr int kCount = Deck::kEnd;
  static constexpr int kMaxPresent = kMaxCards + (3 * kShallow + 6) * kMaxColumns + 2;

  static void for_each(const Layout& at, auto visit) {
    const int stage = std::min(at.rows_left, 5);
    for (int column = 0; column < at.outlook.columns; ++column) {
      const int breaks = visit_runs(at, column, visit);
      visit(RunCount::of(stage, std::min(at.starts[column + 1] - at.starts[column], 11)));
      visit(BreakCount::of(stage, std::min(breaks, 9)));
      visit(FaceDownCount::of(stage, std::min(at.face_down[column], 5)));
      if (stage) visit_cards_to_come(at, column, std::min(breaks, 3), visit);
    }
    visit(EmptyColumns::of(stage, std::min(at.empty_columns, 3)));
    visit(Deck::of(stage, at.outlook.copies_log2));
  }

 private:
  static constexpr std::uint8_t kCoverClass[] = {0, 1, 2, 3, 4, 4, 5, 5};

  // Returns the column's breaks.
  static int visit_runs(const Layout& at, int column, auto& visit) {
    const int count = at.starts[column + 1] - at.starts[column];
    const Layout::Run* runs = &at.runs[0] + at.starts[column];
    int breaks = 0;
    for (int cover = 0; cover < count; ++cover) {
      const auto& run = runs[cover];
      visit(CoverFootingParent::of(kCoverClass[std::min(cover, Layout::kMaxCover)], run.footing,
                                   parent_class(at, run.first, column, cover)));
      breaks += run.footing > kOnNextRank;
    }
    bool is_under_stuck_run = false;
    for (int cover = 0; cover < std::min(count, kShallow); ++cover) {
      const auto& run = runs[cover];
      const int footing = std::min<int>(run.footing, 2), rank = run.first / 4;
      const int next_rank_cover = std::min<int>(at.rank_cover[rank + 1], 3);
      visit(WaysToMove::of(cover, footing, is_under_stuck_run, next_rank_cover,
                           at.outlook.arrivals[run.first + 4]));
      visit(FirstRank::of(cover, footing, rank == at.outlook.king ? 12 : rank));
      visit(LastRank::of(cover, run.last / 4));
      is_under_stuck_run |= next_rank_cover > 0;
    }
    return breaks;
  }

  // Where the card's nearest parent is. 0 to 5: in another column, by its cover. 6 and 7: over or
  // under the card. 8 to 10: in the stock. 11: a king has none.
  static int parent_class(const Layout& at, Card card, int column, int cover) {
    const int place = at.nearest[card + 4];
    if (place == Layout::kNowhere) return 8 + at.outlook.arrivals[card + 4];
    return place % 16 == column ? 6 + (place / 16 > cover) : kCoverClass[place / 16];
  }

  static void visit_cards_to_come(const Layout& at, int column, int breaks, auto& visit) {
    constexpr std::uint8_t kLanding[] = {0, 1, 1, 2, 2, 3, 3, 4};
    const Outlook& stock = at.outlook;
    const Card next = stock.rows[0][column];
    const bool is_empty = at.starts[column] == at.starts[column + 1];
    const Card last = is_empty ? kFloor : at.runs[at.starts[column]].last;
    const int exit = stock.exits[0][column];
    visit(NextCard::of(kLanding[footing_of(next, last)], exit, breaks,
                       std::min(at.nearest[next + 4] / 16, 2)));
    if (at.rows_left > 1) visit(SecondCard::of(stock.exits[1][column], exit, breaks));
    if (!is_empty && last >= 4) {
      const bool awaits_second = at.rows_left > 1 && stock.rows[1][column] + 4 == last;
      visit(AwaitedCard::of(stock.arrivals[last - 4], exit, awaits_second));
    }
  }
};

}  // namespace fewmoves::spider
