; FreeCell, one card a move. The actions have the names and parameters of those in the International
; Planning Competitions of 2000 and 2002, so that one plan serves both domains.
(define (domain freecell)
  (:requirements :strips)
  (:predicates
    ; Numbers are objects. Each foundation starts with a card of rank 0.
    (successor ?next ?number) (value ?card ?rank) (suit ?card ?suit)
    (canstack ?card ?parent) (king ?card)
    ; A card lies on another, on the floor of a column or in a cell, or tops its foundation.
    (on ?card ?below) (bottomcol ?card) (incell ?card) (home ?card)
    ; It ends a column.
    (clear ?card)
    ; The numbers of free cells and of empty columns.
    (cellspace ?free) (colspace ?empty))

  ; From a card to a card.
  (:action move
    :parameters (?card ?below ?parent)
    :precondition (and (on ?card ?below) (clear ?card) (clear ?parent) (canstack ?card ?parent))
    :effect (and (clear ?below) (on ?card ?parent) (not (on ?card ?below))
      (not (clear ?parent))))

  ; From a card to a floor.
  (:action sendtonewcol
    :parameters (?card ?below ?empty ?fewer-empty)
    :precondition (and (on ?card ?below) (clear ?card) (king ?card) (colspace ?empty)
      (successor ?empty ?fewer-empty))
    :effect (and (clear ?below) (bottomcol ?card) (colspace ?fewer-empty)
      (not (on ?card ?below)) (not (colspace ?empty))))

  ; From a card to a cell.
  (:action sendtofree
    :parameters (?card ?below ?free ?fewer-free)
    :precondition (and (on ?card ?below) (clear ?card) (cellspace ?free)
      (successor ?free ?fewer-free))
    :effect (and (clear ?below) (incell ?card) (cellspace ?fewer-free) (not (on ?card ?below))
      (not (cellspace ?free)) (not (clear ?card))))

  ; From a card to its foundation.
  (:action sendtohome
    :parameters (?card ?below ?suit ?rank ?top ?height)
    :precondition (and (on ?card ?below) (clear ?card) (home ?top) (suit ?top ?suit)
      (suit ?card ?suit) (value ?top ?height) (value ?card ?rank) (successor ?rank ?height))
    :effect (and (clear ?below) (home ?card) (not (on ?card ?below)) (not (home ?top))
      (not (clear ?card))))

  ; From a floor to a card.
  (:action move-b
    :parameters (?card ?parent ?empty ?more-empty)
    :precondition (and (bottomcol ?card) (clear ?card) (colspace ?empty)
      (successor ?more-empty ?empty) (clear ?parent) (canstack ?card ?parent))
    :effect (and (colspace ?more-empty) (on ?card ?parent) (not (bottomcol ?card))
      (not (colspace ?empty)) (not (clear ?parent))))

  ; From a floor to a cell.
  (:action sendtofree-b
    :parameters (?card ?free ?fewer-free ?empty ?more-empty)
    :precondition (and (bottomcol ?card) (clear ?card) (colspace ?empty)
      (successor ?more-empty ?empty) (cellspace ?free) (successor ?free ?fewer-free))
    :effect (and (colspace ?more-empty) (incell ?card) (cellspace ?fewer-free)
      (not (bottomcol ?card)) (not (colspace ?empty)) (not (cellspace ?free))
      (not (clear ?card))))

  ; From a floor to its foundation.
  (:action sendtohome-b
    :parameters (?card ?suit ?rank ?top ?height ?empty ?more-empty)
    :precondition (and (bottomcol ?card) (clear ?card) (colspace ?empty)
      (successor ?more-empty ?empty) (home ?top) (suit ?top ?suit) (suit ?card ?suit)
      (value ?top ?height) (value ?card ?rank) (successor ?rank ?height))
    :effect (and (colspace ?more-empty) (home ?card) (not (bottomcol ?card))
      (not (colspace ?empty)) (not (home ?top)) (not (clear ?card))))

  ; From a cell to a card.
  (:action colfromfreecell
    :parameters (?card ?parent ?free ?more-free)
    :precondition (and (incell ?card) (cellspace ?free) (successor ?more-free ?free)
      (clear ?parent) (canstack ?card ?parent))
    :effect (and (cellspace ?more-free) (on ?card ?parent) (clear ?card) (not (incell ?card))
      (not (cellspace ?free)) (not (clear ?parent))))

  ; From a cell to a floor.
  (:action newcolfromfreecell
    :parameters (?card ?empty ?fewer-empty ?free ?more-free)
    :precondition (and (incell ?card) (cellspace ?free) (successor ?more-free ?free)
      (king ?card) (colspace ?empty) (successor ?empty ?fewer-empty))
    :effect (and (cellspace ?more-free) (bottomcol ?card) (colspace ?fewer-empty) (clear ?card)
      (not (incell ?card)) (not (cellspace ?free)) (not (colspace ?empty))))

  ; From a cell to its foundation.
  (:action homefromfreecell
    :parameters (?card ?suit ?rank ?top ?height ?free ?more-free)
    :precondition (and (incell ?card) (cellspace ?free) (successor ?more-free ?free) (home ?top)
      (suit ?top ?suit) (suit ?card ?suit) (value ?top ?height) (value ?card ?rank)
      (successor ?rank ?height))
    :effect (and (cellspace ?more-free) (home ?card) (not (incell ?card))
      (not (cellspace ?free)) (not (home ?top)))))
