// A quick proof that a state is lost.
#pragma once

#include "klondike_decision/state.hpp"

namespace fewmoves::klondike_decision {

// DEAD ENDS. Whether some card stays face down even if no move ever undoes what another has gained.
// Each set below only grows, and by induction over any real line of play it holds every card that
// has been in that condition so far. A card that is stacked now keeps a parent, or a column, until
// it has been home. Draws are ignored.
inline bool is_dead_end(const Deal& deal, const State& state) {
  Cards face_down = state.face_down, face_up = state.face_up(), home = state.home;
  Cards bases = state.bases;  // Those that have yet to move.
  while (face_down) {
    const Cards stuck = state.stacked & ~home, room = with_room(face_up, stuck);
    const Cards fitting = deal.fitting(room, bases, stuck);
    const Cards fetched = fitting & (state.talon | (deal.take_back ? home : 0)) & ~face_up;
    const Cards sent = next_in_suit(home) & ((face_up & room) | state.talon) & ~home;
    const Cards moved = bases & (fitting | sent);
    if (!(fetched | sent | moved)) return true;
    const Cards turned = deal.cards_under(moved);
    face_down ^= turned;
    bases ^= moved | turned;
    face_up |= fetched | turned;
    home |= sent;
  }
  return false;
}

}  // namespace fewmoves::klondike_decision
