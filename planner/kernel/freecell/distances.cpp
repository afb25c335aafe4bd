// A forward search lists every position and every move. A breadth-first search from the win then
// follows the moves backwards.
#include "freecell/distances.hpp"

#include <deque>

#include "freecell/packer.hpp"
#include "search/index.hpp"

namespace fewmoves::freecell {
namespace {

class Table final : public DistanceTable {
 public:
  Table(const Deal& deal, std::size_t memory_bytes)
      : DistanceTable(memory_bytes),
        at_(deal),
        packer_(deal),
        index_(budget_),
        nodes_(budget_),
        moves_(budget_),
        queue_(budget_) {
    add(at_.start);
  }

  std::uint64_t expansions() const override { return expanded_ + followed_; }
  std::size_t size() const override { return nodes_.size(); }
  Piles position(std::size_t number) override { return packer_.unpack(nodes_.at(number).key); }

  std::optional<int> distance(std::size_t number) const override {
    const std::uint32_t moves = nodes_.at(number).distance;
    return moves == kNone ? std::nullopt : std::optional<int>(moves);
  }

  std::optional<std::size_t> find(const Piles& position) const override {
    try {
      const std::uint32_t entry = slot_of(packer_.pack(position)).number;
      return entry ? std::optional<std::size_t>(entry - 1) : std::nullopt;
    } catch (const std::invalid_argument&) {
      return std::nullopt;
    }
  }

 private:
  static constexpr std::uint32_t kNone = ~std::uint32_t{0};
  static constexpr int kRound = 2000;

  struct Node {
    Key key;
    std::uint32_t distance = kNone;
    std::uint32_t last_move_in = kNone;
  };
  // The moves into one position form a linked list.
  struct Move {
    std::uint32_t from;
    std::uint32_t next;
  };
  // A deque grows without copying, so the memory limit can be used to its end.
  template <class T>
  using List = std::deque<T, ChargedAllocator<T>>;

  void work(std::uint64_t) override {
    for (int done = 0; done < kRound && outcome_ == Outcome::kRunning; ++done) {
      if (expanded_ < nodes_.size()) {
        expand(expanded_++);
      } else if (!queue_.empty()) {
        follow_moves_backwards();
      } else {
        outcome_ = Outcome::kExhausted;
      }
    }
  }

  void expand(std::uint32_t from) {
    at_.load(nodes_[from].key.position());
    const Position& now = at_.position;
    for (int card : Each{at_.exposed | now.in_cells()}) {
      const auto move = [&](auto change) {
        Position next = now;
        change(next);
        link(from, add(next));
      };
      if (has(at_.due(now.home()), card)) move([&](Position& next) { next.send_home(only(card)); });
      if (at_.free_cells) move([&](Position& next) { next.put_in_cells(only(card)); });
      Cards targets = at_.parents(only(card)) & at_.exposed;
      if (at_.empty_columns && has(at_.floor_takes(), card)) targets |= only(kFloor);
      for (int target : Each{targets}) move([&](Position& next) { at_.place(next, card, target); });
    }
  }

  // Returns the position's number, and lists it if it is new.
  std::uint32_t add(const Position& position) {
    const Key key(position);
    index_.reserve(1);
    Index::Slot& slot = slot_of(key);
    if (!slot.number) {
      const bool is_won = position.home() == at_.deck;
      if (is_won) queue_.push_back(nodes_.size());
      nodes_.push_back({key, is_won ? 0 : kNone});
      index_.fill(slot, key.hash(), nodes_.size());
    }
    return slot.number - 1;
  }

  void link(std::uint32_t from, std::uint32_t to) {
    if (from == to) return;
    if (moves_.size() == kNone) throw std::bad_alloc();
    moves_.push_back({from, nodes_[to].last_move_in});
    nodes_[to].last_move_in = moves_.size() - 1;
  }

  void follow_moves_backwards() {
    const Node& node = nodes_[queue_.front()];
    queue_.pop_front();
    ++followed_;
    for (std::uint32_t move = node.last_move_in; move != kNone; move = moves_[move].next) {
      if (Node& earlier = nodes_[moves_[move].from]; earlier.distance == kNone) {
        earlier.distance = node.distance + 1;
        queue_.push_back(moves_[move].from);
      }
    }
  }

  Index::Slot& slot_of(const Key& key) const {
    return index_.find(key.hash(),
                       [&](std::uint32_t entry) { return nodes_[entry - 1].key == key; });
  }

  Layout at_;
  Packer packer_;
  Index index_;
  List<Node> nodes_;
  List<Move> moves_;
  List<std::uint32_t> queue_;
  std::uint64_t expanded_ = 0;
  std::uint64_t followed_ = 0;
};

}  // namespace

std::unique_ptr<DistanceTable> make_distance_table(Deal deal, std::size_t memory_bytes) {
  check(deal);
  return std::make_unique<Table>(deal, memory_bytes);
}

}  // namespace fewmoves::freecell
