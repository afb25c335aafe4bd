#include "klondike/game.hpp"

#include <stdexcept>

#include "search/dispatch.hpp"
#include "search/model_game.hpp"

FEWMOVES_BEGIN_DISPATCHED
#include "klondike/bound.hpp"
FEWMOVES_END_DISPATCHED

#include "klondike/model.hpp"

namespace fewmoves::klondike {

Deal checked(Deal deal) {
  if (deal.face_down.empty()) deal.face_down.resize(deal.columns.size());
  if (deal.columns.size() > kMaxColumns || deal.face_down.size() != deal.columns.size() ||
      deal.rules.draw < 1) {
    throw std::invalid_argument("not a position of Klondike");
  }
  // The cards in play must be ones that an open game could hold.
  freecell::Deal open{static_cast<const Board&>(deal)};
  open.columns.push_back(deal.waste);
  open.columns.push_back(deal.stock);
  freecell::check(open);
  Packer(deal).pack(piles_of(deal));
  return deal;
}

std::unique_ptr<Game> make_game(Deal deal) {
  return std::make_unique<ModelGame<Model>>(checked(std::move(deal)));
}

}  // namespace fewmoves::klondike
