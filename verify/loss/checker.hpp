// Checks a certificate of a loss as it streams in, one layer at a time.
//
// The start, and the result of each move from a member, must lie within a member. One in the same
// layer is looked up at once. Any other waits until its layer is read, and none may be left waiting
// at the end. So a file in the wrong order can only be refused.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <variant>

#include "twins.hpp"
#include "ways.hpp"

namespace loss {

template <class Parents>
class CheckerOf {
 public:
  explicit CheckerOf(const Board& board) : rules_(board) {
    std::fill(std::begin(ways_), std::end(ways_), kAllWays);
    wait(rules_.settled(rules_.start, rules_.under(rules_.start.dealt)));
  }

  std::uint64_t members() const { return count_; }

  // An upper bound, which allows for the moment when an array doubles.
  std::size_t memory_bytes() const {
    return (1 << 20) + (3 * sizeof(Member) + 24) * std::max(peak_members_, members_.size()) +
           3 * sizeof(Entry) * waiting_count_ + 160 * waiting_.size();
  }

  // Works for some milliseconds at most, and returns the number of bytes that it has read, which is
  // 0 while a large layer is checked. This and `finish` throw std::invalid_argument at a fault.
  std::size_t read(std::string_view records) {
    begin_call();
    std::size_t count = 0;
    for (; count < records.size() && work_ < kWorkPerCall; ++count, ++work_) {
      const auto byte = static_cast<std::uint8_t>(records[count]);
      is_cut_off_ = byte != 255 || bytes_of_ways_left_;
      if (bytes_of_ways_left_) {
        ways_[rank_] = ways_[rank_] >> 8 | std::uint32_t{byte} << 16;
        --bytes_of_ways_left_;
      } else if (byte >= 192 && byte < 192 + Parents::kRanksWithWays) {
        rank_ = byte - 192;
        bytes_of_ways_left_ = 3;
      } else if (byte != 255) {
        if (byte >= 192 || byte % 64 >= 52) refuse(count_, "has a byte that names no card");
        bits_[byte / 64] ^= only(byte % 64);
      } else if (!add_member()) {
        break;
      }
    }
    has_failed_ = false;
    return count;
  }

  // After the last byte. Call it until it returns true: the loss is then proved.
  bool finish() {
    begin_call();
    if (is_cut_off_) refuse(count_, "is cut off");
    const bool is_done = check_layer();
    if (is_done && !waiting_.empty()) {
      throw std::invalid_argument(count_
                                      ? "the start or a move leads to a layer that does not follow"
                                      : "there are no members");
    }
    has_failed_ = false;
    return is_done;
  }

 private:
  using Places = typename Rules<Parents>::Places;

  static constexpr std::size_t kWorkPerCall = 1 << 18;

  struct Layer {
    Cards dealt, in_play;
    bool operator==(const Layer&) const = default;
  };
  struct LayerHash {
    std::size_t operator()(const Layer& layer) const noexcept {
      return closed_set::hash({layer.dealt, layer.in_play, 0});
    }
  };
  // Places within a layer. The other cards in play that are not as dealt are on floors.
  struct Entry {
    typename Parents::Allowed on;
    Cards cell;
    std::uint32_t hash() const { return closed_set::hash({cell, on.cards(), 0}); }
  };
  struct Member {
    Entry entry;
    std::uint32_t next;  // In its chain of the hash table. Members are numbered from 1.
  };

  static Layer layer_of(const Places& at) { return {at.dealt, at.in_play()}; }
  static Entry entry_of(const Places& at) { return {at.on, at.cell}; }

  [[noreturn]] static void refuse(std::uint64_t member, const char* fault) {
    throw std::invalid_argument("member " + std::to_string(member) + " " + fault);
  }

  // A call that throws leaves its work half done, so no later call may succeed.
  void begin_call() {
    if (std::exchange(has_failed_, true)) throw std::invalid_argument("the check has failed");
    work_ = 0;
  }

  // Returns false if the layer before it needs more work first.
  bool add_member() {
    const auto [low, middle, high] = bits_;
    Places at{{}, high & ~low & ~middle, high & low, high & middle};
    if (!rules_.parents.read(at.on, low & ~high, middle & ~high, ways_) || (at.cell & at.dealt) ||
        (at.dealt & ~rules_.start.dealt)) {
      refuse(count_, "gives a card a place that it cannot have");
    }
    if (!at.in_play()) refuse(count_, "is won");
    if ((layer_of(at) != layer_ || !heads_.empty()) && !check_layer()) return false;
    if (members_.size() == 1u << 31) throw std::bad_alloc();
    layer_ = layer_of(at);
    members_.push_back({entry_of(at), 0});
    ++count_;
    return true;
  }

  // Goes on with the check of the layer that has been read. Once it has passed, forgets the layer
  // and returns true.
  bool check_layer() {
    if (members_.empty()) return true;
    if (heads_.empty()) index_layer();
    for (; !arrivals_.empty(); arrivals_.pop_back(), --waiting_count_) {
      if (work_ >= kWorkPerCall) return false;
      if (!is_within_a_member(arrivals_.back())) {
        refuse(first_member(), "begins a layer that does not cover the start, or a move into it");
      }
    }
    while (checked_ < members_.size()) {
      if (work_ >= kWorkPerCall) return false;
      check_next_members();
    }
    peak_members_ = std::max(peak_members_, members_.size());
    members_.clear();
    heads_.clear();
    arrivals_ = std::vector<Entry>();
    return true;
  }

  void index_layer() {
    heads_.resize(std::bit_ceil(2 * members_.size()));
    for (std::uint32_t i = 0; i < members_.size(); ++i) {
      members_[i].next = std::exchange(head_of(members_[i].entry), i + 1);
    }
    if (auto found = waiting_.extract(layer_)) arrivals_ = std::move(found.mapped());
    buried_ = rules_.under(layer_.dealt);
    checked_ = 0;
  }

  // Results are looked up in batches, which gives their slots time to arrive from memory.
  void check_next_members() {
    results_.clear();
    for (const std::size_t end = std::min(checked_ + 16, members_.size()); checked_ < end;
         ++checked_) {
      const auto& [on, cell] = members_[checked_].entry;
      const Cards floor = layer_.in_play & ~(on.cards() | cell | layer_.dealt);
      const auto require = [&](const Places& result) {
        if (layer_of(result) != layer_) return wait(result);
        __builtin_prefetch(&head_of(results_.emplace_back(entry_of(result))));
      };
      rules_.for_each_result({on, floor, cell, layer_.dealt}, buried_, require);
      work_ += 4;
    }
    for (const Entry& result : results_) {
      __builtin_prefetch(&members_[std::max(head_of(result), 1u) - 1]);
    }
    for (const Entry& result : results_) {
      if (!is_within_a_member(result)) {
        refuse(first_member(), "begins a layer that does not cover a move within it");
      }
    }
  }

  void wait(const Places& at) {
    waiting_[layer_of(at)].push_back(entry_of(at));
    ++waiting_count_;
  }

  bool is_within_a_member(const Entry& entry) {
    for (std::uint32_t number = head_of(entry); number; number = members_[number - 1].next) {
      const Entry& member = members_[number - 1].entry;
      ++work_;
      if (!((entry.on.cards() ^ member.on.cards()) | (entry.cell ^ member.cell)) &&
          entry.on.is_within(member.on)) {
        return true;
      }
    }
    return false;
  }

  std::uint32_t& head_of(const Entry& entry) { return heads_[entry.hash() & (heads_.size() - 1)]; }
  std::uint64_t first_member() const { return count_ - members_.size(); }

  Rules<Parents> rules_;
  // The member that is being read, and the rank whose ways are.
  Cards bits_[3] = {};
  std::uint32_t ways_[Ways::kRanksWithWays];
  int rank_ = 0, bytes_of_ways_left_ = 0;
  std::uint64_t count_ = 0;
  std::size_t work_ = 0;
  bool is_cut_off_ = false, has_failed_ = false;

  std::unordered_map<Layer, std::vector<Entry>, LayerHash> waiting_;
  std::size_t waiting_count_ = 0, peak_members_ = 0;

  // The present layer. `heads_` is empty until all its members have been read.
  Layer layer_{};
  Cards buried_ = 0;
  std::vector<Member> members_;
  std::vector<std::uint32_t> heads_;
  std::vector<Entry> arrivals_, results_;
  std::size_t checked_ = 0;
};

// Reads the format that belongs to the board's building rule.
class Checker {
 public:
  explicit Checker(const Board& board)
      : checker_(board.build == closed_set::Build::kRank ? Either(CheckerOf<Ways>(board))
                                                         : Either(CheckerOf<Twins>(board))) {}

  std::uint64_t members() const {
    return std::visit([](const auto& checker) { return checker.members(); }, checker_);
  }
  std::size_t memory_bytes() const {
    return std::visit([](const auto& checker) { return checker.memory_bytes(); }, checker_);
  }
  std::size_t read(std::string_view records) {
    return std::visit([&](auto& checker) { return checker.read(records); }, checker_);
  }
  bool finish() {
    return std::visit([](auto& checker) { return checker.finish(); }, checker_);
  }

 private:
  using Either = std::variant<CheckerOf<Twins>, CheckerOf<Ways>>;
  Either checker_;
};

}  // namespace loss
