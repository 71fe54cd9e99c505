name: Pyramid
about: >
  The card game: clear a pyramid of 28 cards by removing pairs that add up to 13. Each CARD is wired to the two that
  cover it. No card ever moves: it only notes the move that took it, which is all that undo needs.

params:
  hand: {value: 28, about: The place of the card in hand.}
  waste: {value: 29, about: The place of the top of the waste.}
  tier:
    about: The row of each place in the pyramid. The two that cover a card are `tier + 1` and `tier + 2` places on.
    value: [0, 1, 1, 2, 2, 2, 3, 3, 3, 3, 4, 4, 4, 4, 4, 5, 5, 5, 5, 5, 5, 6, 6, 6, 6, 6, 6, 6]

enums:
  Refusal: [none, no_card, covered, needs_partner, not_thirteen, stock_used_up, nothing_to_undo, game_won, bad_deck]

macros:
  CARD:
    about: One card of the deck, where the deal put it.
    inputs:
      face: {type: INT, about: "Which card it is, from 0 to 51."}
      left: {type: INT, init: -1, about: "The card that covers it on the left, or -1."}
      right: {type: INT, init: -1, about: "The card that covers it on the right, or -1."}
      moves: {type: DINT, about: How many moves have been made.}
      deal: {type: BOOL, about: Take on `face` and come into play.}
      take: {type: BOOL, about: The next move removes it.}
      undo: {type: BOOL, about: The last move is being taken back.}
    blocks:
      dealt: {type: DELAY, INIT: face, IN: face, EN: deal}
      taken_in:
        about: The move that removed it; 0 while it is in play.
        type: DELAY
        INIT: DINT#0
        IN: IF take THEN moves + 1 ELSE 0
        EN: deal OR take OR (undo AND taken_in = moves)
    outputs:
      value: {from: IF taken_in = 0 THEN dealt ELSE -1, about: "The card, or -1 once it is gone."}
      free: {from: value >= 0 AND left < 0 AND right < 0, about: Nothing covers it.}
      cover:
        about: "If just one card covers it, 1 for the left or 2 for the right; else 0."
        from: IF left >= 0 AND right < 0 THEN 1 ELSIF left < 0 AND right >= 0 THEN 2 ELSE 0
    always:
      no card goes from under another: value >= 0 OR (left < 0 AND right < 0)

inputs:
  first: {type: INT, init: -1, pulse: true, range: [0, 29], about: "Remove the card at this place: a king, or one of a pair."}
  second: {type: INT, init: -1, pulse: true, range: [0, 29], about: The place of the other card of the pair.}
  draw: {type: BOOL, pulse: true, about: "Take the stock's next card, or turn the waste over."}
  undo: {type: BOOL, pulse: true, about: Take back a removal or a draw.}
  new_game: {type: BOOL, pulse: true, about: Shuffle and deal.}
  deck: {type: INT, grid: 52, range: [0, 51], about: "The deck for `load`: 28 cards for the pyramid, then the stock."}
  load: {type: BOOL, pulse: true, about: Deal `deck`.}

blocks:
  # Of the commands given in one scan, the first of these is heard.
  loading: load AND NOT busy
  undoing: undo AND NOT (busy OR load)
  drawing: draw AND NOT (busy OR load OR undo)
  removing: (first <> -1 OR second <> -1) AND NOT (busy OR load OR undo OR draw)
  obeyed: refusal = Refusal#none

  # The deal.
  shuffle: {type: SHUFFLE, N: 52, START: new_game}
  in_deck: {grid: 52, from: COUNT(deck = index)}
  dealing: busy OR (loading AND obeyed)
  faces: IF busy THEN shuffle.OUT ELSE deck

  # The cards: 28 in the pyramid, and 24 in the talon, which is the stock, the hand and the waste in one row.
  card:
    type: CARD
    grid: 28
    outside: {value: -1}
    face: faces[index]
    left: card[index + tier[index] + 1].value
    right: card[index + tier[index] + 2].value
    moves: history.COUNT
    deal: dealing
    take: taken[index]
    undo: undoing AND obeyed
  talon:
    type: CARD
    grid: 24
    outside: {value: -1}
    face: faces[28 + index]
    moves: history.COUNT
    deal: dealing
    take: (taken[hand] AND index = hand_at) OR (taken[waste] AND index = waste_at)
    undo: undoing AND obeyed

  # Drawing moves a finger along the talon: the waste is behind it, the hand under it, and the stock ahead.
  finger:
    about: 0 to 24 on the first pass, and 25 to 49 on the second. At 0 and 25 it is before the first card.
    type: DELAY
    INIT: DINT#0
    IN: IF dealing THEN 0 ELSIF undoing THEN history.OUT ELSIF stock = 0 THEN 25 ELSE finger - hand_at + FIRST(in_stock)
    EN: dealing OR ((undoing OR drawing) AND obeyed)
  hand_at: finger MOD 25 - 1
  in_stock: {grid: 24, from: "talon[index].value >= 0 AND index > hand_at"}
  in_waste: {grid: 24, from: "IF talon[index].value >= 0 AND index < hand_at THEN index ELSE -1"}
  waste_at: GREATEST(in_waste)
  history:
    about: Where the finger was before each move. A game has at most 49 draws and 28 removals.
    type: STACK
    of: DINT
    N: 77
    IN: finger
    PUSH: (drawing OR removing) AND obeyed
    POP: undoing AND obeyed
    RESET: dealing

  # What may be removed, for each of the 30 places.
  rank: IF cards >= 0 THEN cards MOD 13 + 1 ELSE 0
  free: {grid: 30, from: "IF index < 28 THEN card[index].free ELSE cards[index] >= 0"}
  cover_at: {grid: 30, from: "IF card[index].cover > 0 THEN index + tier[index] + card[index].cover ELSE -1"}
  under:
    about: The place of the one card that covers this one, if that card is free; else -1.
    grid: 30
    outside: -1
    from: IF free[cover_at[index]] THEN cover_at[index] ELSE -1
  goes_with_cover: {grid: 30, from: "rank[index] + rank[under[index]] = 13 AND under[index] >= 0"}
  within_reach: >
    IF second = -1 THEN free[first]
    ELSE (free[first] AND free[second]) OR under[first] = second OR under[second] = first
  taken: {grid: 30, from: removing AND obeyed AND (index = first OR index = second)}

  refusal: >
    IF loading AND NOT ALL(in_deck = 1) THEN Refusal#bad_deck
    ELSIF undoing AND history.EMPTY THEN Refusal#nothing_to_undo
    ELSIF (drawing OR removing) AND won THEN Refusal#game_won
    ELSIF drawing AND stock = 0 AND pass = 2 THEN Refusal#stock_used_up
    ELSIF NOT removing THEN Refusal#none
    ELSIF rank[first] = 0 OR (second <> -1 AND rank[second] = 0) THEN Refusal#no_card
    ELSIF NOT within_reach THEN Refusal#covered
    ELSIF rank[first] + rank[second] = 13 THEN Refusal#none
    ELSIF second = -1 THEN Refusal#needs_partner
    ELSE Refusal#not_thirteen
  refusal_count: {type: DELAY, INIT: DINT#0, IN: refusal_count + 1, EN: NOT obeyed}
  last_refusal: {type: DELAY, IN: refusal, EN: NOT obeyed}
  record: {type: DELAY, IN: best, retain: true}

outputs:
  cards:
    about: The card at each place, or -1. Its rank is `card MOD 13 + 1`, and its suit `card / 13`.
    grid: 30
    from: IF index < 28 THEN card[index].value ELSE talon[IF index = hand THEN hand_at ELSE waste_at].value
  hints:
    about: The cards that are part of some legal removal.
    grid: 30
    from: >
      NOT won AND (goes_with_cover[index] OR ANY(goes_with_cover AND under = index) OR
      (free[index] AND (rank[index] = 13 OR ANY(free AND rank + rank[index] = 13))))
  stock: {from: COUNT(in_stock), about: Cards left in the stock.}
  pass: {from: finger / 25 + 1, about: "1, or 2 once the waste has been turned over."}
  won: {from: "card[0].value < 0", about: The pyramid is gone.}
  over: {from: won OR (pass = 2 AND stock = 0 AND NOT ANY(hints)), about: "Won, or nothing is left to do."}
  score: {from: COUNT(card.value < 0) + COUNT(talon.value < 0), about: Cards removed.}
  best: {from: "MAX(record, score)", about: "The highest score ever reached, in all runs."}
  busy: {from: shuffle.BUSY, about: TRUE during a shuffle. Commands are ignored meanwhile.}
  refused: {from: refusal_count, about: Commands that broke a rule.}
  why: {from: last_refusal, about: The rule that was last broken.}

always:
  every card is in one pile: >
    COUNT(cards >= 0) - TO_DINT(cards[waste] >= 0) + COUNT(in_waste >= 0) + stock + score = 52
  cards go in thirteens: >
    (SUM(IF card.value < 0 THEN 0 ELSE card.value MOD 13 + 1) +
    SUM(IF talon.value < 0 THEN 0 ELSE talon.value MOD 13 + 1)) MOD 13 = 0
  every move can be taken back: NOT (history.FULL AND (drawing OR removing) AND obeyed)

panel:
  queue: {gap: 2, wait: busy}
  bell: refused
  values:
    picked: -1
    hinting: FALSE
    cloth: 0
  let:
    pile: 30 # The stock is one more cell of the board.
  tables:
    ranks: ["", A, 2, 3, 4, 5, 6, 7, 8, 9, 10, J, Q, K]
    suits: [♠, ♥, ♦, ♣]
    cloths: ["#005f00", "#00005f", "#5f0000", "#303030"]
    threads: ["#008700", "#0000af", "#870000", "#4e4e4e"]
    weaves: [" ", "·   \n  · ", "╲╱", "░"]
    reasons:
      no_card: There is no card there.
      covered: That card is covered.
      needs_partner: Only a king goes alone.
      not_thirteen: Those two do not add up to 13.
      stock_used_up: The stock goes round only twice.
      nothing_to_undo: There is nothing to take back.
      game_won: The game is won. Press n for another.
      bad_deck: A deck must hold each card once.
  keys:
    left right up down: {label: Move}
    enter: {label: Pick}
    d: {label: Draw, set: {draw: TRUE, picked: -1}}
    u: {label: Undo, set: {undo: TRUE, picked: -1}}
    h: {label: Hints, set: {hinting: NOT hinting}}
    b: {label: Background, set: {cloth: (cloth + 1) MOD 4}}
    n: {label: New game, set: {new_game: TRUE, picked: -1}}
  align: center
  column:
    - space: grow
    - row:
        - background: "{cloths[cloth]}"
          color: "{threads[cloth]}"
          fill: "{weaves[cloth]}"
          box:
            - board:
                grid: 31
                let:
                  held: IF index = pile THEN -1 ELSE cards[index]
                  pips: rank[index]
                  suit: held / 13
                  face_down: (index = pile AND stock > 0) OR (busy AND index < 28)
                  hinted: hinting AND NOT busy AND IF index = pile THEN NOT (over OR ANY(hints)) ELSE hints[index]
                  in_reach: free[index] OR under[index] >= 0
                visible: held >= 0 OR index >= hand
                at:
                  - >
                    IF index = pile THEN 0 ELSIF index >= hand THEN 40 + 8 * (index - hand)
                    ELSE 24 + 8 * index - 4 * tier[index] * (tier[index] + 2)
                  - 2 * tier[index]
                size: [7, 5]
                align: top left
                text:
                  - {when: index = pile AND stock > 0, text: "▒▒▒▒▒\n▒{stock:^3}▒\n▒▒▒▒▒"}
                  - {when: index = pile AND pass = 1, text: "\nturn\nover"}
                  - {when: index = pile, text: "\nempty"}
                  - {when: face_down, text: "▒▒▒▒▒\n▒▒▒▒▒\n▒▒▒▒▒"}
                  - {when: held < 0 AND index = hand, text: "\nhand"}
                  - {when: held < 0, text: "\nwaste"}
                  - {when: index = hand, text: "{ranks[pips]}{suits[suit]}\n  {suits[suit]}\n hand"}
                  - {when: index = waste, text: "{ranks[pips]}{suits[suit]}\n  {suits[suit]}\nwaste"}
                  - {when: "free[index]", text: "{ranks[pips]}{suits[suit]}\n  {suits[suit]}\n{ranks[pips]:>4}{suits[suit]}"}
                  - "{ranks[pips]}{suits[suit]}"
                frame: round
                color: "#c6c6c6"
                styles:
                  - {when: held >= 0, color: "#000000", background: "#d0d0d0"}
                  - {when: "free[index]", background: "#ffffff"}
                  - {when: suit = 1 OR suit = 2, color: "#d70000"}
                  - {when: face_down, color: "#afd7ff", background: "#005faf"}
                  - {when: hinted, frame: double}
                  - {when: hinted AND held >= 0, background: "#afffaf"}
                  - {when: index = picked, frame: heavy, background: "#ffd75f", bold: true}
                cursor: {start: pile, stops: in_reach OR index = pile, marks: ▶◀}
                click:
                  - {when: index = pile, set: {draw: TRUE, picked: -1}}
                  - {when: index = picked OR held < 0, set: {picked: -1}}
                  - {when: pips = 13 OR NOT in_reach, set: {first: index, picked: -1}}
                  - {when: picked >= 0, set: {first: picked, second: index, picked: -1}}
                  - set: {picked: index}
                drop: {when: picked = from AND held >= 0, set: {first: from, second: index, picked: -1}}
        - width: 20
          column:
            - box:
                - number: {label: Score, value: score}
                - number: {label: Best, value: best}
                - number: {label: Pass, value: pass, unit: of 2}
            - text: |
                Clear the pyramid. Pick two free cards that add up to 13, or a king alone.

                A=1 J=11 Q=12 K=13

                A card may also go with the last card that covers it. The stock goes round twice.
    - notice: {on: refused, text: "{reasons[why]}", color: yellow}
    - space: grow
    - legend:
    - banner:
        when: won
        float: true
        color: yellow
        picture: |2
             \ | /
           --  O  --    /\
             / | \     /__\   /\
                      /____\ /__\
          ~~~~~~~~~~~/______\~~~~~~
        text: "The pyramid is gone! Score: {score}"
        buttons:
          - {label: Play again, set: {new_game: TRUE}}
          - {label: Undo, set: {undo: TRUE}}
    - banner:
        when: over AND NOT won
        float: true
        text: "No moves are left. Score: {score}"
        buttons:
          - {label: Play again, set: {new_game: TRUE, picked: -1}}
          - {label: Undo, set: {undo: TRUE, picked: -1}}

tests:
  a loaded deck is won:
    steps:
      - wait: NOT busy
      - &deal
        set:
          load: TRUE
          deck: [6, 5, 12, 1, 10, 25, 2, 9, 3, 8, 4, 7, 18, 19, 0, 14, 23, 15, 22, 16, 21, 38, 17, 20, 31, 32, 13, 11,
                24, 27, 26, 28, 29, 30, 33, 34, 35, 36, 37, 39, 40, 41, 42, 43, 44, 45, 46, 47, 48, 49, 50, 51]
        run: 2
      - each:
          first: [21, 22, 24, 27, 15, 17, 20, 10, 12]
          second: [-1, 23, 25, 26, 16, 18, 19, 11, 13]
        run: 2
      - {each: {draw: [TRUE, TRUE]}, run: 2, expect: {stock: [23, 22]}}
      - {set: {first: 14, second: 29}, run: 2, expect: "cards[waste] = -1 AND cards[hand] >= 0"}
      - {each: {first: [6, 8, 3, 5, 2], second: [7, 9, 4, -1, -1]}, run: 2, expect: NOT won}
      - {set: {first: 0, second: 1}, run: 2, expect: {won: TRUE, over: TRUE, score: 29, best: 29, refused: 0}}
      - {set: {draw: TRUE}, run: 2, expect: {why: game_won}}
      - {set: {undo: TRUE}, run: 2, expect: {won: FALSE, score: 27, best: 29}}
    snapshot: [score, stock, "cards[hand]", "cards[waste]", won]
  the stock goes round twice, and undo goes back to the deal:
    steps:
      - wait: NOT busy
      - *deal
      - {set: {draw: TRUE}, run: 2, times: 24}
      - expect: {stock: 0, pass: 1}
      - {set: {draw: TRUE}, run: 2, expect: [stock = 24, pass = 2, "cards[hand] = -1", "cards[waste] = -1"]}
      - {set: {draw: TRUE}, run: 2, expect: "cards[hand] = deck[28]"}
      - {set: {draw: TRUE}, run: 2, times: 24}
      - expect: {stock: 0, refused: 1, why: stock_used_up}
      - {set: {undo: TRUE}, run: 2, times: 50}
      - expect: {stock: 24, pass: 1, refused: 2, why: nothing_to_undo}
  says why it refuses:
    steps:
      - wait: NOT busy
      - {set: {load: TRUE}, run: 2, expect: {why: bad_deck}}
      - *deal
      - each: {first: [28, -1, 5, 22, 22, 15], second: [-1, 21, -1, -1, 24, 16]}
        run: 2
        expect: {why: [no_card, no_card, covered, needs_partner, not_thirteen, covered], score: 0}
  no input breaks a rule:
    steps:
      - wait: NOT busy
      - *deal
    explore: {runs: 8, scans: 300}
