// Writes states as the members of a certificate of a loss (docs/certificate-formats.md).
#pragma once

#include <algorithm>
#include <span>
#include <string>
#include <tuple>

#include "decision/twins.hpp"
#include "decision/ways.hpp"
#include "search/index.hpp"

namespace fewmoves::decision {

using Bytes = ChargedVector<char>;

// The codes say all about twins.
inline char* write_choices(const Twins::Key&, const Twins::Key&, char* end) { return end; }

inline char* write_choices(const Ways::Key& before, const Ways::Key& after, char* end) {
  for (int rank = 0; rank < Ways::kRanks; ++rank) {
    if (before.ways[rank] == after.ways[rank]) continue;
    *end++ = static_cast<char>(192 + rank);
    for (int shift : {0, 8, 16}) *end++ = static_cast<char>(after.ways[rank] >> shift);
  }
  return end;
}

// Appends the record that turns one member into the next.
template <class Key>
void write_record(const Key& before, const Key& after, Bytes& bytes) {
  char record[3 * kCardCount + 4 * Ways::kRanks + 1], *end = record;
  for (int bit = 0; bit < 3; ++bit) {
    for (int card : Each{before.bits[bit] ^ after.bits[bit]}) {
      *end++ = static_cast<char>(64 * bit + card);
    }
  }
  end = write_choices(before, after, end);
  *end++ = static_cast<char>(255);
  bytes.insert(bytes.end(), record, end);
}

// Sorts one thread's members of a level by their layers, since the file keeps each layer together.
template <class Key>
class LevelRecords {
 public:
  // Members of one layer. The bytes lead from the first to the last.
  struct Piece {
    std::pair<Cards, Cards> layer;
    Key first;
    Key last;
    Bytes bytes;
  };

  explicit LevelRecords(MemoryBudget& budget) : pieces(budget), budget_(budget), index_(budget) {}

  void add(const Key& member) {
    const auto state = member.state();
    const std::pair layer(state.dealt, state.home);
    index_.reserve(1);
    auto& slot = index_.find(state.layer_hash(), [&](std::uint32_t number) {
      return pieces[number - 1].layer == layer;
    });
    if (slot.number) {
      Piece& piece = pieces[slot.number - 1];
      write_record(std::exchange(piece.last, member), member, piece.bytes);
    } else {
      pieces.push_back({layer, member, member, Bytes(budget_)});
      index_.fill(slot, state.layer_hash(), static_cast<std::uint32_t>(pieces.size()));
    }
  }

  ChargedVector<Piece> pieces;

 private:
  MemoryBudget& budget_;
  Index index_;
};

template <class Key>
class RecordStream {
 public:
  explicit RecordStream(MemoryBudget& budget) : bytes_(budget) {}

  // Appends a level, from the pieces of all threads.
  void append(std::vector<const typename LevelRecords<Key>::Piece*> pieces) {
    std::stable_sort(pieces.begin(), pieces.end(),
                     [](auto* left, auto* right) { return left->layer < right->layer; });
    for (const auto* piece : pieces) {
      write_record(std::exchange(last_, piece->last), piece->first, bytes_);
      bytes_.insert(bytes_.end(), piece->bytes.begin(), piece->bytes.end());
    }
  }

  std::string take() {
    const Bytes taken = std::move(bytes_);
    return {taken.begin(), taken.end()};
  }

 private:
  Bytes bytes_;
  Key last_{{.home = kAll}};
};

}  // namespace fewmoves::decision
