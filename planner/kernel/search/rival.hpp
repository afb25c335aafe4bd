// A child's rival is a state that makes it needless, if the search has stored that state cheaply
// enough. Most often it is the child itself. Over a third of all children are beaten so, and a
// model that asks first need not work out their bounds.
//
// A model asks the `stored` that it is given in three calls: start, follow and is_beaten. It does
// other work between them, while memory is loaded.
#pragma once

#include <cstdint>

namespace fewmoves {

template <class Key>
struct Rival {
  Key key;
  int max_cost;  // It beats the child if it costs at most so much more than the child's parent.

  // The search's own notes: the hash, and then a stored state that may be the rival.
  std::uint64_t hash;
  const Key* found;
  int found_cost;
};

// Stands in for a search that has no states.
struct NothingStored {
  void start(auto&) const {}
  void follow(auto&) const {}
  bool is_beaten(const auto&) const { return false; }
};

}  // namespace fewmoves
